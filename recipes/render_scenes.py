"""Renders the training scenes: python recipes/render_scenes.py DATA WORK"""

import sys
from pathlib import Path

import materials

from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.rendering.data_set import LABELS_FILE, render_data_set
from midrib.rendering.kinds import SceneKind

FIRST_SEED = 100_000  # lower seeds are kept for tests and examples
# Name: count, and side in pixels. The close ones have leaves large enough to show fine veins.
SETS = {
    "tray": (100, 416),
    "seedlings": (560, 416),
    "canopy": (420, 416),
    "broadleaf": (340, 416),
    "rosettes": (240, 416),
    "close-seedlings": (60, 768),
    "close-canopy": (20, 768),
    "close-broadleaf": (20, 768),
}


def read(work: Path, name: str) -> list[LabelledPhoto]:
    return read_labels(work / "scenes" / name / LABELS_FILE)


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    real = materials.collect(data)
    for name, (count, side_px) in SETS.items():
        kind, seeds = SceneKind(name.removeprefix("close-")), range(FIRST_SEED, FIRST_SEED + count)
        render_data_set(kind, seeds, (side_px, side_px), work / "scenes" / name, real)
        print(f"{name}: {count} scenes", flush=True)
