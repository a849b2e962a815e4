"""COCO's masks, to and from `Mask`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from pycocotools import mask as coco

from midrib.core.arrays import Array
from midrib.core.errors import MidribError
from midrib.core.mask import Mask

Segmentation = Any  # polygons, plain RLE or compressed RLE


def encode(mask: Mask, width: int, height: int) -> dict[str, Any]:
    """Compressed RLE in a frame of the given size, at a cost set by the mask's box alone."""
    box_height, box_width = mask.pixels.shape
    padded = np.zeros((box_width, box_height + 2), bool)
    padded[:, 1:-1] = mask.pixels.T
    columns, rows = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), box_height + 1)
    edges = (columns + mask.x) * height + rows + mask.y
    if box_height == height:  # a run may end one column and go on at the top of the next
        edges, repeats = np.unique(edges, return_counts=True)
        edges = edges[repeats == 1]
    edges = np.concatenate([[0], edges[edges < width * height], [width * height]])
    counts = edges[1:] - edges[:-1]
    packed = coco.frPyObjects({"size": [height, width], "counts": counts.tolist()}, height, width)
    return {"size": [height, width], "counts": packed["counts"].decode("ascii")}


def decode(segmentation: Segmentation, width: int, height: int) -> Mask:
    """pycocotools would fill a whole frame for each mask."""
    packed = union([segmentation], width, height)
    x, y, box_width, box_height = map(int, coco.toBbox(packed))
    edges = (_counts(packed["counts"]).cumsum() - x * height).clip(0, box_width * height)
    columns = np.repeat(np.arange(len(edges)) % 2 == 1, np.diff(edges, prepend=0))
    return Mask.tight(columns.reshape(box_width, height).T[y : y + box_height], x, y)


def _counts(text: str) -> Array:
    """A character holds five bits of a signed number, and whether more follow."""
    codes = np.frombuffer(text.encode(), np.uint8).astype(np.int64) - 48
    ends = np.flatnonzero(codes & 32 == 0)
    sizes = np.diff(ends, prepend=-1)
    places = np.arange(len(codes)) - np.repeat(ends + 1 - sizes, sizes)
    counts = np.add.reduceat((codes & 31) << 5 * places, ends + 1 - sizes)
    counts -= (codes[ends] >> 4 & 1) << 5 * sizes
    for first in (1, 2):  # from the fourth on, each is relative to the one before last
        counts[first::2] = counts[first::2].cumsum()
    return counts


def union(segmentations: Iterable[Segmentation], width: int, height: int) -> dict[str, Any]:
    """Of one or more, as compressed RLE."""
    parts = []
    for part in segmentations:
        if isinstance(part, list):
            parts += coco.frPyObjects(part, height, width)
        else:
            is_plain = isinstance(part["counts"], list)
            parts.append(coco.frPyObjects(part, height, width) if is_plain else part)
    return {"size": [height, width], "counts": coco.merge(parts)["counts"].decode("ascii")}


def area_px(compressed: dict[str, Any]) -> int:
    return int(coco.area(compressed))


def measured(segmentation: Segmentation, width: int, height: int) -> dict[str, Any]:
    """The fields of an annotation that follow from its mask."""
    packed = union([segmentation], width, height)
    return {"segmentation": packed, "area": area_px(packed), "bbox": coco.toBbox(packed).tolist()}


def check(runs: dict[str, Any], width: int, height: int) -> None:
    is_plain = isinstance(runs["counts"], list)
    if list(runs["size"]) != [height, width] or (
        is_plain and sum(runs["counts"]) != width * height
    ):
        raise MidribError(f"a mask is not of the photo's size, {width}x{height}.")
