"""Corner boxes: rows of left, top, right, bottom."""

import cv2
import numpy as np

from midrib.core.arrays import Array


def areas(boxes: Array) -> Array:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def overlaps(box: Array, others: Array) -> Array:
    """The IoU of one box with each of the others."""
    left, top, right, bottom = others.T
    shared = np.maximum(np.minimum(right, box[2]) - np.maximum(left, box[0]), 0)
    shared *= np.maximum(np.minimum(bottom, box[3]) - np.maximum(top, box[1]), 0)
    return shared / (areas(others) + areas(box[None]) - shared + 1e-9)


def suppress(boxes: Array, ranks: Array, max_overlap: float) -> Array:
    """The indices that greedy non-maximum suppression keeps, best first."""
    sized = np.c_[boxes[:, :2], boxes[:, 2:] - boxes[:, :2]]
    return np.array(cv2.dnn.NMSBoxes(sized, ranks, 0, max_overlap), int)  # type: ignore[arg-type]


def mirrored(boxes: Array, width: float) -> Array:
    return np.c_[width - boxes[:, 2], boxes[:, 1], width - boxes[:, 0], boxes[:, 3]]
