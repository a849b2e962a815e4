"""What the completion network sees of each leaf."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.geometry.masks import id_map
from midrib.geometry.windows import leaf_to_crop

SIDE_PX, WINDOW = 64, 2.2  # a crop's side, and that over the visible part's longest extent
SAMPLING = 2  # the ids are sampled this much finer, and averaged
SKETCHED_SHARE = 0.8  # of the leaves: those that the shrunken photo still shows in full detail
MAX_SKETCH_PX = 1500**2
OUTSIDE = 2**16 - 1
CHANNELS = np.zeros((256, 1, 3), np.uint8)
CHANNELS[:3, 0] = (0, 0, 255), (255, 0, 255), (0, 255, 255)  # for ground, the leaf, and others


@dataclass(frozen=True)
class Surroundings:
    size: tuple[int, int]
    masks: list[Mask]  # in the order of their ids. The best hold their pixels.
    sketch: Rgb  # a small copy of the photo, which the caller may change or drop

    @classmethod
    def of(cls, photo: Rgb, masks: list[Mask]) -> Surroundings:
        extents_px = sorted((max(mask.pixels.shape) for mask in masks), reverse=True) or [np.inf]
        small_px, size = extents_px[int(SKETCHED_SHARE * len(masks))], photo.shape[1::-1]
        zoom = min(1, SIDE_PX / WINDOW / small_px, np.sqrt(MAX_SKETCH_PX / np.prod(size)))
        width, height = (max(1, round(side * zoom)) for side in size)
        return cls((size[0], size[1]), masks, affine.resize(photo, (width, height)))

    @cached_property
    def ids(self) -> Array:
        return id_map(self.masks, self.size)

    def crop(self, id: int) -> tuple[Array, Array]:
        """The map from the photo to it; and RGB, with where the leaf, others and the photo are."""
        view, size = leaf_to_crop(self.masks[id - 1], SIDE_PX, WINDOW), (SIDE_PX, SIDE_PX)
        fine = (SIDE_PX * SAMPLING,) * 2
        finer = (affine.between(size, fine) @ view)[:2]
        seen = cv2.warpAffine(self.ids, finer, fine, flags=cv2.INTER_NEAREST, borderValue=OUTSIDE)
        kinds = (seen > 0).view(np.uint8) * np.uint8(2) - (seen == id) + (seen == OUTSIDE)
        from_sketch = view @ affine.between(self.sketch.shape[1::-1], self.size)
        colours = affine.warp_smoothly(self.sketch, from_sketch, size)
        return view, cv2.merge([colours, cv2.resize(cv2.applyColorMap(kinds, CHANNELS), size)])
