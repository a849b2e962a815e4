"""Runs the mask head on pooled boxes, in the looks that suit each."""

import numpy as np

from midrib.core.arrays import Array
from midrib.geometry.boxes import areas, survivors
from midrib.geometry.windows import MASK_WINDOW, enlarged
from midrib.inference.detection import Survey
from midrib.inference.looks import Look
from midrib.inference.masks import Candidate

QUALITY_POWER = 3  # the mask's expected IoU ranks leaves better than the detector does
# A weak box is nearly always a part or a copy of another leaf. Its score is under the first of
# these times the least that a sure leaf needs, or under the second and it overlaps a better box.
WEAK, WEAK_AS_COPY, COPY_OVERLAP = 1.5, 2.0, 0.6
PROMISING_SCORE = 0.17  # a leaf with less after one run gets no more
MAX_BOX_ERROR = 0.08  # of its side; a box further from its mask's is replaced by that
MIN_TRUST = 0.3


def are_weak(boxes: Array, scores: Array, sure_score: float) -> Array:
    is_copy = np.ones(len(boxes), bool)
    is_copy[survivors(boxes, scores, 0, COPY_OVERLAP)] = False
    return scores < np.where(is_copy, WEAK_AS_COPY, WEAK) * sure_score


def segment(survey: Survey, boxes: Array, scores: Array, careful_px: float) -> list[Candidate]:
    boxes = _aligned(boxes)
    trust = survey.trust(boxes)
    best = np.eye(len(survey.looks))[trust.argmax(1)]
    grids, facts = _weighted_sums(survey.looks, boxes, best)
    promising = scores * facts[:, 0] ** QUALITY_POWER >= PROMISING_SCORE
    promising &= np.sqrt(areas(boxes)) * (best @ [look.zoom for look in survey.looks]) >= careful_px

    fitted = _aligned(_boxes_of(grids, enlarged(boxes, MASK_WINDOW)))
    errors = np.abs(fitted - boxes) / np.tile(boxes[:, 2:] - boxes[:, :2], 2)
    moved = promising & (errors.max(1) > MAX_BOX_ERROR)
    boxes = np.where(moved[:, None], fitted, boxes)
    grids[moved] = facts[moved] = 0

    say = np.where(promising[:, None] & (trust >= MIN_TRUST), trust, best)
    if (unasked := say - best * ~moved[:, None]).any():
        more_grids, more_facts = _weighted_sums(survey.looks, boxes, unasked)
        grids = (grids + more_grids) / say.sum(1, dtype=np.float32)[:, None, None]
        facts = (facts + more_facts) / say.sum(1)[:, None]

    quality, cotyledon = facts.T
    rows = np.c_[scores * quality**QUALITY_POWER, cotyledon].tolist()
    windows = np.rint(enlarged(boxes, MASK_WINDOW)).astype(int)
    return [
        Candidate(window, grid, *row)
        for window, grid, row in zip(windows, grids, rows, strict=True)
    ]


def _aligned(boxes: Array) -> Array:
    """Their windows then lie on whole pixels, so that a grid is pasted by a plain resize."""
    windows = np.rint(enlarged(boxes, MASK_WINDOW))
    windows[:, 2:] = np.maximum(windows[:, 2:], windows[:, :2] + 1)
    return enlarged(windows, 1 / MASK_WINDOW)


def _weighted_sums(looks: list[Look], boxes: Array, say: Array) -> tuple[Array, Array]:
    """Of `Look.segment`. `say` is (boxes, looks), and a look is not asked where it is 0."""
    sums: list[Array] = []
    for look, weights in zip(looks, say.T, strict=True):
        if (asked := weights > 0).any():
            outputs = look.segment(boxes[asked])
            sums = sums or [np.zeros((len(boxes), *o.shape[1:]), np.float32) for o in outputs]
            for total, output in zip(sums, outputs, strict=True):
                total[asked] += (output.T * weights[asked]).T
    return sums[0], sums[1]


def _boxes_of(grids: Array, windows: Array) -> Array:
    side, inside = grids.shape[1], grids > 0.5
    hits = np.stack([inside.any(1), inside.any(2)], 1)
    shares = np.c_[hits.argmax(2), side - hits[..., ::-1].argmax(2)] / side
    return np.tile(windows[:, :2], 2) + shares * np.tile(windows[:, 2:] - windows[:, :2], 2)
