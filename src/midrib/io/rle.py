"""COCO's masks, to and from `Mask`."""

from typing import Any

import numpy as np
from pycocotools import mask as coco

from midrib.core.mask import Mask


def encode(mask: Mask, width: int, height: int) -> dict[str, Any]:
    """Compressed RLE in a frame of the given size, at a cost set by the mask's box alone."""
    padded = np.pad(mask.pixels.T, ((0, 0), (1, 1)))
    columns, rows = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), padded.shape[1] - 1)
    edges = (columns + mask.x) * height + rows + mask.y
    # A run that ends at the bottom of a column and goes on at the top of the next is one run.
    edges, repeats = np.unique(edges, return_counts=True)
    edges = edges[(repeats == 1) & (edges < width * height)]
    counts = np.diff(edges, prepend=0, append=width * height)
    packed = coco.frPyObjects({"size": [height, width], "counts": counts.tolist()}, height, width)
    return {"size": [height, width], "counts": packed["counts"].decode("ascii")}


def decode(segmentation: Any, width: int, height: int) -> Mask:
    """Reads polygons, plain RLE or compressed RLE."""
    if isinstance(segmentation, list):
        segmentation = coco.merge(coco.frPyObjects(segmentation, height, width))
    elif isinstance(segmentation["counts"], list):
        segmentation = coco.frPyObjects(segmentation, height, width)
    x, y, box_width, box_height = map(int, coco.toBbox(segmentation))
    return Mask.tight(coco.decode(segmentation)[y : y + box_height, x : x + box_width], x, y)
