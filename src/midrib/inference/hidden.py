"""The hidden part of each leaf, and what hides it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.leaf import Whole
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.geometry.masks import id_map
from midrib.geometry.windows import leaf_to_crop
from midrib.inference.session import Session

SIDE_PX, WINDOW = 48, 2.2  # a crop's side, and that over the visible part's longest extent
SAMPLING = 2  # the ids are sampled this much finer, and averaged
CROPS_PER_RUN = 64
MIN_CHANCE = 0.2
AREA_GAIN = 1.3  # where the network doubts which leaf is on top, it expects too little
MIN_COVER = 0.02  # of a whole leaf, for another to count as lying on it
OUTSIDE = 2**16 - 1
CHANNELS = np.zeros((256, 1, 3), np.uint8)
CHANNELS[:3, 0] = (0, 0, 255), (255, 0, 255), (0, 255, 255)  # for ground, the leaf, and others


def outline_crop(ids: Array, id: int, view: Array) -> Array:
    """Where the leaf, other leaves and the photo are. `view` maps `ids` to the crop."""
    finer = affine.shift(*[(SAMPLING - 1) / 2] * 2) @ affine.scale(SAMPLING, SAMPLING) @ view
    size = (SIDE_PX * SAMPLING,) * 2
    seen = cv2.warpAffine(ids, finer[:2], size, flags=cv2.INTER_NEAREST, borderValue=OUTSIDE)
    kinds = (seen > 0).view(np.uint8) * np.uint8(2) - (seen == id) + (seen == OUTSIDE)
    return cv2.resize(cv2.applyColorMap(kinds, CHANNELS), (SIDE_PX, SIDE_PX))


@dataclass(frozen=True)
class Canopy:
    """Nothing is worked out until a leaf's `whole` is asked for."""

    session: Session
    size: tuple[int, int]
    masks: list[Mask]  # in the order of their ids. The best hold their pixels.

    def complete(self, id: int) -> Whole:
        visible, (view, chances) = self.masks[id - 1], self._guesses[id - 1]
        hidden = self._pasted(view, chances)
        hidden = Mask(hidden.x, hidden.y, hidden.pixels & ~visible.within(*hidden.box))
        if not hidden.area_px:
            return Whole(visible, 0.0, ())
        whole = visible.joined(hidden)
        cover_px = np.bincount(self._ids[hidden.slices][hidden.pixels])
        above = np.flatnonzero(cover_px >= MIN_COVER * whole.area_px).tolist()
        return Whole(whole, hidden.area_px / whole.area_px, tuple(filter(None, above)))

    @cached_property
    def _ids(self) -> Array:
        return id_map(self.masks, self.size)

    @cached_property
    def _guesses(self) -> list[tuple[Array, Array]]:
        views = [leaf_to_crop(mask, SIDE_PX, WINDOW) for mask in self.masks]
        crops = np.stack([outline_crop(self._ids, id, view) for id, view in enumerate(views, 1)])
        runs = np.split(crops, range(CROPS_PER_RUN, len(crops), CROPS_PER_RUN))
        chances = np.concatenate([self.session(crops=run)[0] for run in runs])
        return list(zip(views, _levelled(chances), strict=True))

    def _pasted(self, view: Array, levels: Array) -> Mask:
        x, y, width, height = cv2.boundingRect((levels > 127).view(np.uint8))
        if not width:
            return Mask.tight(np.zeros((0, 0), bool))
        to_photo = np.linalg.inv(view)
        corners = np.array(list(product((x - 1, x + width), (y - 1, y + height))))
        corners = affine.apply(to_photo, corners).clip(0, np.subtract(self.size, 1)).astype(int)
        (left, top), size = corners.min(0).tolist(), np.ptp(corners, axis=0) + 1
        return Mask(
            left, top, affine.warp(levels, affine.shift(-left, -top) @ to_photo, size) > 127
        )


def _levelled(chances: Array) -> Array:
    """As 8-bit levels, of which those over 127 add up to each crop's expected area."""
    flat = chances.reshape(len(chances), -1)
    ranks = np.maximum(flat.shape[1] - 1 - (AREA_GAIN * flat.sum(1)).astype(int), 0)
    cuts = np.sort(flat, axis=1)[np.arange(len(flat)), ranks].clip(MIN_CHANCE, 0.5)
    return (chances * (127.5 / cuts)[:, None, None]).clip(0, 255).astype(np.uint8)
