"""Default settings. This file imports nothing, so that `--help` stays quick."""

LEAF_MODEL = "thorough"
CUT_LEAF_MODEL = "fast"
VEIN_MODEL = "fast"
WHOLE_MODEL = "fast"
MIN_SCORE = 0.3  # leaves at or above it share no pixel
KEEP = 0.5
TRAINING_MINUTES = 10
MARGIN_MM = 1.0
