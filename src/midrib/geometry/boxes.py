"""Corner boxes: rows of left, top, right, bottom."""

from collections.abc import Iterator

import numpy as np

from midrib.core.arrays import Array
from midrib.geometry import affine


def areas(boxes: Array) -> Array:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def overlaps(box: Array, others: Array) -> Array:
    """The IoU of one box with each of the others."""
    left, top, right, bottom = others.T
    shared = np.maximum(np.minimum(right, box[2]) - np.maximum(left, box[0]), 0)
    shared *= np.maximum(np.minimum(bottom, box[3]) - np.maximum(top, box[1]), 0)
    return shared / (areas(others) + areas(box[None]) - shared + 1e-9)


def clusters(
    boxes: Array, ranks: Array, min_rank: float, min_overlap: float
) -> Iterator[tuple[int, Array]]:
    """Greedy non-maximum suppression, best first: each survivor, with all that overlap it so."""
    order = np.argsort(boxes[:, 0])
    boxes, ranks = np.asfortranarray(boxes[order]), ranks[order]
    # Boxes that overlap this much have left edges this close, so a narrow band holds them all.
    slack = (boxes[:, 2] - boxes[:, 0]) * (1 / min_overlap - 1)
    starts = np.searchsorted(boxes[:, 0], boxes[:, 0] - slack, "left")
    stops = np.searchsorted(boxes[:, 0], boxes[:, 0] + slack, "right")
    waiting = ranks >= min_rank
    for index in np.argsort(-ranks, kind="stable")[: waiting.sum()].tolist():
        if waiting[index]:
            band = boxes[starts[index] : stops[index]]
            members = starts[index] + np.flatnonzero(overlaps(boxes[index], band) >= min_overlap)
            waiting[members] = False
            yield int(order[index]), order[members]


def moved(boxes: Array, matrix: Array) -> Array:
    """`matrix` may scale, shift, flip and swap the axes."""
    one, other = affine.apply(matrix, boxes[:, :2]), affine.apply(matrix, boxes[:, 2:])
    return np.hstack([np.minimum(one, other), np.maximum(one, other)])


def typical_side_px(areas_px: Array) -> float:
    """The root of the median area, with each weighted by itself."""
    return float(np.sqrt(np.quantile(areas_px, 0.5, weights=areas_px, method="inverted_cdf")))
