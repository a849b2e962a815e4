"""COCO's matching and average precision, with no cap on the leaves in a photo."""

import numpy as np

from midrib.core.arrays import Array

THRESHOLDS = np.linspace(0.5, 0.95, 10)  # IoU
RECALLS = np.linspace(0, 1, 101)
FALSE, IGNORED = -1, -2  # in place of a label's index


def match(overlaps: Array, ignored_shares: Array) -> Array:
    """(thresholds, predictions): the label that each takes. Predictions come best first."""
    taken = np.zeros((len(THRESHOLDS), overlaps.shape[1]), bool)
    matches = np.where(ignored_shares.max(1, initial=0) >= THRESHOLDS[:, None], IGNORED, FALSE)
    for index in np.flatnonzero(overlaps.max(1, initial=0) >= THRESHOLDS[0]):
        free = np.where(taken, 0, overlaps[index])
        rows = np.flatnonzero(free.max(1) >= THRESHOLDS)
        matches[rows, index] = best = free.argmax(1)[rows]
        taken[rows, best] = True
    return matches


def precision_curves(scores: Array, matches: Array, labels: int) -> Array:
    """(thresholds, `RECALLS`): the best precision at each recall or more."""
    matches = matches[:, np.argsort(-scores, kind="stable")]
    true, false = (matches >= 0).cumsum(1), (matches == FALSE).cumsum(1)
    precision = np.pad(true / np.maximum(true + false, 1), ((0, 0), (0, 1)))
    best = np.maximum.accumulate(precision[:, ::-1], axis=1)[:, ::-1]
    return np.array(
        [p[np.searchsorted(t / labels, RECALLS)] for p, t in zip(best, true, strict=True)]
    )
