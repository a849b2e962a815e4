"""Moves a new leaf model's scores, so that the default minimum keeps the right leaves."""

import math
from pathlib import Path

import numpy as np

from midrib.batch.scoring import Scorer
from midrib.core import defaults
from midrib.evaluation.leaves import score_leaves
from midrib.evaluation.photo import Tasks
from midrib.inference.card import CARD_FILE, locate
from midrib.io.atomic import write_json
from midrib.io.labels.photo import LabelledPhoto

THRESHOLDS = np.array([0.1, 0.13, 0.17, 0.21, 0.25, defaults.MIN_SCORE])
MAX_PHOTOS = 10
# Of Symmetric Best Dice. New photos score lower than these, so a near tie goes to the lower one.
NEAR_TIE = 0.5


def fit_threshold(folder: Path, training: list[LabelledPhoto]) -> None:
    photos = training[:: math.ceil(len(training) / MAX_PHOTOS)]
    dice = np.mean(
        [
            [score_leaves(s.truth, s.found.leaves or [], least).best_dice for least in THRESHOLDS]
            for s in Scorer(Tasks(leaves=True), folder)(photos)
        ],
        axis=0,
    )
    best, card = THRESHOLDS[np.argmax(dice >= dice.max() - NEAR_TIE)], locate(folder, "leaves")[1]
    card.preprocessing.score_power = round(math.log(defaults.MIN_SCORE, best), 3)
    write_json(folder / CARD_FILE, card.model_dump(), indent=2)
