"""Corner boxes: rows of left, top, right, bottom."""

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.geometry import affine


def areas(boxes: Array) -> Array:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def overlaps(boxes: Array, others: Array) -> Array:
    """The IoU of each pair of rows."""
    left, top = np.maximum(boxes[:, :2], others[:, :2]).T
    right, bottom = np.minimum(boxes[:, 2:], others[:, 2:]).T
    shared = np.maximum(right - left, 0) * np.maximum(bottom - top, 0)
    return shared / (areas(boxes) + areas(others) - shared + 1e-9)


def survivors(boxes: Array, ranks: Array, min_rank: float, max_overlap: float) -> Array:
    """The indices that greedy non-maximum suppression keeps, best first."""
    (likely,) = np.nonzero(ranks >= min_rank)
    rectangles = np.c_[boxes[likely, :2], boxes[likely, 2:] - boxes[likely, :2]]
    kept = cv2.dnn.NMSBoxes(rectangles, ranks[likely], 0, max_overlap)  # type: ignore[arg-type]
    return likely[np.asarray(kept, int)]


def alike(boxes: Array, others: Array, min_overlap: float) -> tuple[Array, Array]:
    """The indices, into each, of all pairs with this IoU or more."""
    order = np.argsort(others[:, 0])
    # Boxes that overlap this much have left edges this close, so a narrow band holds them all.
    slack, rise = (boxes[:, 2:] - boxes[:, :2]).T * (1 / min_overlap - 1)
    starts = np.searchsorted(others[order, 0], boxes[:, 0] - slack, "left")
    counts = np.searchsorted(others[order, 0], boxes[:, 0] + slack, "right") - starts
    own = np.repeat(np.arange(len(boxes)), counts)
    other = order[np.arange(len(own)) + (starts + counts - counts.cumsum())[own]]
    near = np.abs(boxes[:, 1][own] - others[:, 1][other]) <= rise[own]
    own, other = own[near], other[near]
    close = overlaps(boxes[own], others[other]) >= min_overlap
    return own[close], other[close]


def moved(boxes: Array, matrix: Array) -> Array:
    """`matrix` may scale, shift, flip and swap the axes."""
    one, other = affine.apply(matrix, boxes[:, :2]), affine.apply(matrix, boxes[:, 2:])
    return np.hstack([np.minimum(one, other), np.maximum(one, other)])


def typical_side_px(areas_px: Array) -> float:
    """The root of the median area, with each weighted by itself."""
    return float(np.sqrt(np.quantile(areas_px, 0.5, weights=areas_px, method="inverted_cdf")))
