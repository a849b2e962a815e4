"""How well veins were found."""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.veins import Midrib, VeinClass
from midrib.evaluation.figures import Figures, mean, median, percent
from midrib.geometry.skeleton import skeleton
from midrib.io.labels.photo import UNTRACED, LabelledPhoto

BOUNDARY_TOLERANCE_PX = 2
LINE_TOLERANCE = 0.01  # of the photo's median midrib, or the boundary's tolerance if that is more
VEINS = VeinClass.MAIN, VeinClass.BRANCH


@dataclass(frozen=True)
class VeinScore:
    """Of one photo."""

    confusion: Array  # pixels: true class by found class
    line_f1: Figures


def score_veins(truth: LabelledPhoto, found: Array) -> VeinScore:
    """`found` holds a `VeinClass` for each pixel."""
    labels, count = truth.vein_classes(), len(VeinClass)
    traced = labels != UNTRACED
    confusion = np.bincount(labels[traced] * count + found[traced], minlength=count**2)
    lengths = [Midrib(leaf.midrib).length_px for leaf in truth.leaves if leaf.midrib is not None]
    tolerance_px = max(BOUNDARY_TOLERANCE_PX, LINE_TOLERANCE * (median(lengths) or 0))
    line_f1: Figures = {}
    for vein in VEINS:
        for name, lines_of, reach_px in (
            ("boundary", _boundary, BOUNDARY_TOLERANCE_PX),
            ("centre_line", skeleton, tolerance_px),
        ):
            f1 = lines_f1(lines_of(labels == vein), lines_of(found == vein), traced, reach_px)
            line_f1[f"{vein.name.lower()}_{name}_f1"] = f1
    return VeinScore(confusion.reshape(count, count), line_f1)


def vein_figures(photos: list[VeinScore]) -> Figures:
    """Pixel figures come from one confusion matrix, and line figures are means over photos."""
    confusion = np.sum([photo.confusion for photo in photos], axis=0)
    shared, both = confusion.diagonal(), confusion.sum(0) + confusion.sum(1)
    ious = {f"{c.name.lower()}_iou": percent(shared[c], both[c] - shared[c]) for c in VeinClass}
    return (
        ious
        | {f"{c.name.lower()}_f1": percent(2 * shared[c], both[c]) for c in VeinClass}
        | {"miou": mean(list(ious.values())), "oa": percent(shared.sum(), confusion.sum())}
        | {name: mean([photo.line_f1[name] for photo in photos]) for name in photos[0].line_f1}
    )


def lines_f1(truth: Array, found: Array, traced: Array, tolerance_px: float) -> float | None:
    """Compares two boolean maps of one-pixel lines, where `traced` says that labels exist."""
    if not ((truth | found) & traced).any():
        return None
    precision, recall = (
        _share_near(lines & traced, others, tolerance_px)
        for lines, others in ((found, truth), (truth, found))
    )
    return percent(2 * precision * recall, precision + recall) or 0.0


def _share_near(lines: Array, others: Array, tolerance_px: float) -> float:
    if not lines.any() or not others.any():
        return 0.0
    distances = cv2.distanceTransform((~others).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return float((distances[lines] <= tolerance_px).mean())


def _boundary(region: Array) -> Array:
    return region & (cv2.erode(region.view(np.uint8), np.ones((3, 3), np.uint8)) == 0)
