"""How well veins were found."""

import cv2
import numpy as np

from midrib.core.arrays import Array


def centre_line_f1(truth: Array, found: Array, traced: Array, tolerance_px: float) -> float:
    """Compares two boolean maps of one-pixel lines, where `traced` says that labels exist."""
    precision, recall = (
        _share_near(lines & traced, others, tolerance_px)
        for lines, others in ((found, truth), (truth, found))
    )
    return 2 * precision * recall / (precision + recall + 1e-12)


def _share_near(lines: Array, others: Array, tolerance_px: float) -> float:
    if not lines.any() or not others.any():
        return 0.0
    distances = cv2.distanceTransform((~others).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return float((distances[lines] <= tolerance_px).mean())
