"""How well leaves were found. Predictions are COCO annotations, all taken as one class."""

from dataclasses import dataclass, replace

import numpy as np
from pycocotools import mask as coco

from midrib.core.arrays import Array
from midrib.core.leaf import Grade
from midrib.evaluation import matching
from midrib.evaluation.figures import Figures, mean, median, percent
from midrib.io import rle
from midrib.io.coco import Record
from midrib.io.labels.photo import LabelledPhoto

MAX_IGNORED_SHARE = 0.5  # a prediction more than this far inside an ignore region doesn't count


@dataclass(frozen=True)
class LeafScore:
    """Of one photo."""

    scores: Array  # best first
    matches: dict[str, Array]  # by mask and by box
    grades: list[Grade | None]  # of the labels
    counted: Array  # the predictions that a user would get, outside ignore regions
    best_dice: float
    area_errors: list[float]  # in percent, of the counted ones that match

    def of_grade(self, grade: Grade) -> "LeafScore":
        """As if the labels of other grades were regions to ignore."""
        others = [index for index, its in enumerate(self.grades) if its is not grade]
        own = {
            k: np.where(np.isin(m, others), matching.IGNORED, m) for k, m in self.matches.items()
        }
        return replace(self, matches=own, grades=[its for its in self.grades if its is grade])


def score_leaves(truth: LabelledPhoto, found: list[Record], min_score: float = 0) -> LeafScore:
    """AP takes every prediction; the other figures take those from `min_score` up."""
    found = sorted(found, key=lambda leaf: -leaf.get("score", 1))
    ours, labels, ignored = (
        [rle.measured(segmentation, *truth.size) for segmentation in segmentations]
        for segmentations in (
            [leaf["segmentation"] for leaf in found],
            [leaf.segmentation for leaf in truth.leaves],
            truth.ignored,
        )
    )
    overlaps = {
        kind: (_overlaps(ours, labels, key, False), _overlaps(ours, ignored, key, True))
        for kind, key in (("mask", "segmentation"), ("box", "bbox"))
    }
    matches = {kind: matching.match(*pair) for kind, pair in overlaps.items()}
    scores, (iou, hidden) = np.array([leaf.get("score", 1) for leaf in found]), overlaps["mask"]
    counted = (scores >= min_score) & (hidden.sum(1) < MAX_IGNORED_SHARE)
    errors = [
        100 * abs(ours[index]["area"] / labels[label]["area"] - 1)
        for index, label in enumerate(matches["mask"][0])
        if counted[index] and label >= 0
    ]
    grades = [leaf.grade for leaf in truth.leaves]
    return LeafScore(scores, matches, grades, counted, _best_dice(iou[counted]), errors)


def curves(photos: list[LeafScore], kind: str) -> Array | None:
    scores = np.concatenate([photo.scores for photo in photos])
    matches = np.hstack([photo.matches[kind] for photo in photos])
    labels = sum(len(photo.grades) for photo in photos)
    return 100 * matching.precision_curves(scores, matches, labels) if labels else None


def detection_figures(photos: list[LeafScore]) -> Figures:
    figures: Figures = {}
    for kind in ("mask", "box"):
        precision = curves(photos, kind)
        for name, rows in (("ap", slice(None)), ("ap50", 0), ("ap75", 5)):
            figures[f"{kind}_{name}"] = None if precision is None else float(precision[rows].mean())
    matches = np.concatenate([photo.matches["mask"][0, photo.counted] for photo in photos])
    true, labels = int(np.sum(matches >= 0)), sum(len(photo.grades) for photo in photos)
    return figures | {
        "precision": percent(true, int(np.sum(matches != matching.IGNORED))),
        "recall": percent(true, labels),
    }


def leaf_figures(photos: list[LeafScore]) -> Figures:
    return detection_figures(photos) | {
        "sbd": mean([photo.best_dice for photo in photos]),
        "count_error": mean([abs(photo.counted.sum() - len(photo.grades)) for photo in photos]),
        "area_error_pct": median([error for photo in photos for error in photo.area_errors]),
    }


def _overlaps(ours: list[Record], others: list[Record], key: str, as_share: bool) -> Array:
    """IoU, or the share of ours that lies in the other."""
    if not ours or not others:
        return np.zeros((len(ours), len(others)))
    return coco.iou([r[key] for r in ours], [r[key] for r in others], [as_share] * len(others))


def _best_dice(iou: Array) -> float:
    """Symmetric Best Dice, in percent."""
    if not iou.size:
        return 100.0 * (iou.shape == (0, 0))
    dice = 2 * iou / (1 + iou)
    return 100 * float(min(dice.max(axis).mean() for axis in (0, 1)))
