"""The hidden part of a leaf, and what hides it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.frame import Frame
from midrib.core.leaf import Whole
from midrib.core.mask import Mask
from midrib.geometry.masks import id_map
from midrib.inference.grids import Grid

HALO_CELLS = 1.0  # a thinner rim around a leaf comes from the grid's coarseness
MIN_COVER = 0.02  # of a whole leaf, for another to count as lying on it


@dataclass(frozen=True)
class Canopy:
    frame: Frame
    masks: list[Mask]  # of the sure leaves, in the order of their ids

    @cached_property
    def _ids(self) -> Array:
        return id_map(self.masks, self.frame.size)

    def complete(self, id: int, visible: Mask, grid: Grid) -> Whole:
        guess = grid.pasted(self.frame, sharpen=False)
        side = 1 + 2 * round(HALO_CELLS * grid.cell_px / 2)
        beyond = guess.pixels & ~visible.within(*guess.box)
        if not beyond.any():
            return Whole(visible, 0.0, ())
        ids, square = self._ids[guess.slices], np.ones((side, side), np.uint8)
        thick = cv2.morphologyEx(beyond.view(np.uint8), cv2.MORPH_OPEN, square, borderValue=0)
        hidden = Mask(guess.x, guess.y, thick.view(bool))
        whole, cover_px = visible.joined(hidden), np.bincount(ids[hidden.pixels])
        above = np.flatnonzero(cover_px >= MIN_COVER * whole.area_px).tolist()
        others = tuple(other for other in above if other not in (0, id))
        return Whole(whole, hidden.area_px / whole.area_px, others)
