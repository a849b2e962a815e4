"""The hidden part of each leaf, and what hides it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.leaf import Whole
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.inference.session import Session
from midrib.inference.surroundings import Surroundings

CROPS_PER_RUN = 64
MIN_CHANCE = 0.2
MIN_COVER = 0.02  # of a whole leaf, for another to count as lying on it


@dataclass(frozen=True)
class Canopy:
    """Nothing is worked out until a leaf's `whole` is asked for."""

    session: Session
    around: Surroundings

    def complete(self, id: int) -> Whole:
        visible, (view, chances) = self.around.masks[id - 1], self._guesses[id - 1]
        hidden = self._pasted(view, chances)
        hidden = Mask(hidden.x, hidden.y, hidden.pixels & ~visible.within(*hidden.box))
        if not hidden.area_px:
            return Whole(visible, 0.0, ())
        whole = visible.joined(hidden)
        cover_px = np.bincount(self.around.ids[hidden.slices][hidden.pixels])
        above = np.flatnonzero(cover_px >= MIN_COVER * whole.area_px).tolist()
        return Whole(whole, hidden.area_px / whole.area_px, tuple(filter(None, above)))

    @cached_property
    def _guesses(self) -> list[tuple[Array, Array]]:
        ids = range(1, len(self.around.masks) + 1)
        views, crops = map(np.stack, zip(*map(self.around.crop, ids), strict=True))
        runs = np.split(crops, range(CROPS_PER_RUN, len(crops), CROPS_PER_RUN))
        chances = np.concatenate([self.session(crops=run)[0] for run in runs])
        return list(zip(views, _levelled(chances), strict=True))

    def _pasted(self, view: Array, levels: Array) -> Mask:
        box = cv2.boundingRect((levels > 127).view(np.uint8))
        if not box[2]:
            return Mask.tight(np.zeros((0, 0), bool))
        to_photo = affine.inverse(view)
        left, top, width, height = affine.covered(to_photo, box, self.around.size)  # type: ignore[arg-type]
        levels = cv2.GaussianBlur(levels, (3, 3), 0)  # the last layer leaves a faint chequer
        moved = affine.warp(levels, affine.shift(-left, -top) @ to_photo, (width, height))
        return Mask(left, top, moved > 127)


def _levelled(chances: Array) -> Array:
    """As 8-bit levels, of which those over 127 add up to each crop's expected area."""
    flat = chances.reshape(len(chances), -1)
    ranks = np.maximum(flat.shape[1] - 1 - flat.sum(1).astype(int), 0)
    cuts = np.sort(flat, axis=1)[np.arange(len(flat)), ranks].clip(MIN_CHANCE, 0.5)
    return (chances * (127.5 / cuts)[:, None, None]).clip(0, 255).astype(np.uint8)
