"""Smaller copies of labelled photos: decoding a large one costs more than a training step."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.io import rle
from midrib.io.atomic import replacing
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.labels.sheet import points
from midrib.io.rle import Segmentation

WORTH_SHRINKING = 0.7


def shrunk(photo: LabelledPhoto, factor: float, path: Path) -> LabelledPhoto:
    if factor > WORTH_SHRINKING:
        return photo
    size = max(1, round(photo.size[0] * factor)), max(1, round(photo.size[1] * factor))
    factors = np.divide(size, photo.size)
    view = affine.between(photo.size, size)
    if not path.exists():
        with replacing(path) as draft:
            Image.fromarray(affine.resize(photo.pixels(), size)).save(draft, "JPEG", quality=97)

    def region(large: Segmentation) -> Segmentation:
        if isinstance(large, list):
            return [(points(polygon) * factors).ravel().tolist() for polygon in large]
        return rle.encode(Mask.tight(affine.warp_mask(photo.mask(large), view, size) > 0.5), *size)

    def leaf(large: LabelledLeaf) -> LabelledLeaf:
        return replace(
            large,
            segmentation=region(large.segmentation),
            area_px=large.area_px * factors.prod(),
            whole_segmentation=large.whole_segmentation and region(large.whole_segmentation),
            whole_area_px=large.whole_area_px and large.whole_area_px * factors.prod(),
            midrib=None if large.midrib is None else affine.apply(view, large.midrib),
        )

    return replace(
        photo,
        path=path,
        size=size,
        leaves=list(map(leaf, photo.leaves)),
        ignored=tuple(map(region, photo.ignored)),
        main_veins=tuple(map(region, photo.main_veins)),
        branch_veins=tuple(map(region, photo.branch_veins)),
        untraced=tuple(map(region, photo.untraced)),
    )
