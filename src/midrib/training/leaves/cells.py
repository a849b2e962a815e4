"""What each cell of the detector should predict."""

import numpy as np

from midrib.core.arrays import Array
from midrib.training.leaves.owners import FIRST_LEAF, IGNORED, UNLABELLED

# A level takes the leaves whose size lies in this range of strides. Neighbouring levels overlap.
SIZE_RANGE_STRIDES = (3.5, 8.0)
MIN_AREA_PX = 20


def measure(owners: Array) -> tuple[Array, Array]:
    """The corner box and the area of each value in an owner map."""
    count, (height, width) = max(int(owners.max()) + 1, FIRST_LEAF), owners.shape
    rows, columns = np.zeros((count, height), bool), np.zeros((count, width), bool)
    rows[owners, np.arange(height)[:, None]] = True
    columns[owners, np.arange(width)] = True
    right, bottom = width - columns[:, ::-1].argmax(1), height - rows[:, ::-1].argmax(1)
    boxes = np.stack([columns.argmax(1), rows.argmax(1), right, bottom], 1).astype(np.float32)
    return boxes, np.bincount(owners.ravel(), minlength=count)


def cell_targets(owners: Array, boxes: Array, areas: Array, strides: list[int]) -> dict[str, Array]:
    """A cell is positive if it lies on a leaf, not merely in its box, of the level's size."""
    is_leaf = (np.arange(len(areas)) >= FIRST_LEAF) & (areas >= MIN_AREA_PX)
    # Between length and girth, so that a strap leaf goes to a level fine enough to hit it.
    sizes = np.sqrt((boxes[:, 2:] - boxes[:, :2]).max(1) * np.sqrt(areas))
    levels = []
    for stride in strides:
        smallest = 0 if stride == strides[0] else SIZE_RANGE_STRIDES[0] * stride
        largest = np.inf if stride == strides[-1] else SIZE_RANGE_STRIDES[1] * stride
        under = owners[stride // 2 :: stride, stride // 2 :: stride]
        centres = (np.indices(under.shape)[::-1].reshape(2, -1).T + 0.5) * stride
        fits = is_leaf & (sizes >= smallest) & (sizes < largest)
        levels.append((under.ravel(), centres, fits[under.ravel()]))
    owner, centre, positive = map(np.concatenate, zip(*levels, strict=True))

    before, after = centre - boxes[owner, :2] + 1, boxes[owner, 2:] - centre + 1
    balance = np.minimum(before, after).clip(0) / np.maximum(before, after)
    centerness = np.sqrt(balance.prod(1)) * positive
    # Each leaf weighs about the same, however many cells it covers.
    share = (np.bincount(owner, centerness)[owner] + 1) ** -0.5
    unknown = np.isin(owner, (IGNORED, UNLABELLED)) | ((owner >= FIRST_LEAF) & ~is_leaf[owner])
    return {
        "cell_box": boxes[owner],
        "cell_positive": positive,
        "cell_known": ~unknown,
        "cell_centerness": centerness.astype(np.float32),
        "cell_weight": (centerness * share).astype(np.float32),
    }
