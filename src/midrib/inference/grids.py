"""Turns one of the mask head's small grids into a mask of the photo."""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.frame import Frame
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.geometry.windows import box_to_grid
from midrib.inference.edges import sharpened


@dataclass(frozen=True)
class Grid:
    window: Array  # corners, in the photo
    chances: Array  # a square over the window

    @property
    def cell_px(self) -> float:
        return float(np.sqrt(np.prod(self.window[2:] - self.window[:2]))) / len(self.chances)

    def pasted(self, frame: Frame, sharpen: bool) -> Mask:
        """`sharpen` moves the outline to the photo's own edges."""
        left, top = np.clip(np.floor(self.window[:2]), 0, np.array(frame.size) - 1).astype(int)
        far = np.ceil(self.window[2:]).astype(int)
        right, bottom = np.clip(far, (left + 1, top + 1), frame.size)
        odds = sharpened(self.chances, self.window, frame.pixels if sharpen else None)
        to_box = affine.shift(-left, -top) @ np.linalg.inv(box_to_grid(self.window, len(odds)))
        levels = cv2.convertScaleAbs(odds, alpha=12, beta=127.5)  # 8 bits warp faster
        pixels = affine.warp(levels, to_box, (right - left, bottom - top)) > 127
        if frame.opaque is not None:
            pixels &= frame.opaque[top:bottom, left:right]
        return Mask.tight(pixels, int(left), int(top))
