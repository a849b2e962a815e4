"""The eight ways to flip and turn a picture."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine

THUMBNAIL_PX = 64


@dataclass(frozen=True)
class Orientation:
    """Flips, and then swaps the axes."""

    flip_x: bool = False
    flip_y: bool = False
    swap: bool = False

    @classmethod
    def standard(cls, photo: Rgb) -> Orientation:
        """The one that makes the same picture of all eight versions of a photo."""
        light = affine.resize(photo, (THUMBNAIL_PX, THUMBNAIL_PX)).sum(2)
        ramp = np.linspace(-1, 1, THUMBNAIL_PX)
        x, y = light.sum(0) @ ramp, light.sum(1) @ ramp
        return cls(bool(x < 0), bool(y < 0), bool(abs(x) < abs(y)))

    def mirrored(self) -> Orientation:
        """This one, followed by a flip from left to right."""
        return Orientation(self.flip_x ^ (not self.swap), self.flip_y ^ self.swap, self.swap)

    def of_image(self, image: Rgb) -> Rgb:
        image = cv2.flip(image, 1) if self.flip_x else image
        image = cv2.flip(image, 0) if self.flip_y else image
        return cv2.transpose(image) if self.swap else image

    def matrix(self, width: float, height: float) -> Array:
        """The same for points measured from the image's corner, as boxes are."""
        flips = affine.scale(1 - 2 * self.flip_x, 1 - 2 * self.flip_y)
        flipped = affine.shift(width * self.flip_x, height * self.flip_y) @ flips
        return flipped[[1, 0, 2]] if self.swap else flipped

    def undo_grids(self, grids: Array) -> Array:  # (count, rows, columns)
        grids = grids.swapaxes(1, 2) if self.swap else grids
        return grids[:, :: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1]
