"""A region of a photo, stored as a box and a crop."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from midrib.core.arrays import Array, Points

Box = tuple[int, int, int, int]  # left, top, width and height, as in COCO


@dataclass(frozen=True, eq=False)
class Mask:
    """The boolean crop `pixels`, whose top-left pixel is (`x`, `y`) in the photo."""

    x: int
    y: int
    pixels: Array = field(repr=False)

    @classmethod
    def tight(cls, pixels: Array, x: int = 0, y: int = 0) -> Mask:
        """Trims the empty rows and columns around `pixels`."""
        pixels = np.asarray(pixels, bool)
        left, top, width, height = cv2.boundingRect(pixels.view(np.uint8))
        return cls(x + left, y + top, pixels[top : top + height, left : left + width].copy())

    @property
    def box(self) -> Box:
        return self.x, self.y, self.pixels.shape[1], self.pixels.shape[0]

    @property
    def slices(self) -> tuple[slice, slice]:
        """Where the crop lies in an array of the photo's size."""
        x, y, width, height = self.box
        return slice(y, y + height), slice(x, x + width)

    @cached_property
    def area_px(self) -> int:
        return int(np.count_nonzero(self.pixels))

    def padded(self) -> Array:
        """The crop as 0 and 1, with an empty pixel all round."""
        padded = np.zeros(np.add(self.pixels.shape, 2), np.uint8)
        padded[1:-1, 1:-1] = self.pixels
        return padded

    def within(self, x: int, y: int, width: int, height: int) -> Array:
        """The mask as seen through another box."""
        window = np.zeros((height, width), bool)
        left, top = max(x, self.x), max(y, self.y)
        right = min(x + width, self.x + self.pixels.shape[1])
        bottom = min(y + height, self.y + self.pixels.shape[0])
        if left < right and top < bottom:
            window[top - y : bottom - y, left - x : right - x] = self.pixels[
                top - self.y : bottom - self.y, left - self.x : right - self.x
            ]
        return window

    def joined(self, other: Mask) -> Mask:
        x, y = min(self.x, other.x), min(self.y, other.y)
        bottom, right = (
            max(a.stop, b.stop) for a, b in zip(self.slices, other.slices, strict=True)
        )
        box = x, y, right - x, bottom - y
        return Mask.tight(self.within(*box) | other.within(*box), x, y)

    def overlap_px(self, other: Mask) -> int:
        return int(np.count_nonzero(self.pixels & other.within(*self.box)))

    def contains(self, points: Points) -> Array:
        """For each point, whether its nearest pixel is in the mask."""
        columns, rows = (np.rint(points).astype(int) - (self.x, self.y)).T
        height, width = self.pixels.shape
        inside = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        inside[inside] = self.pixels[rows[inside], columns[inside]]
        return np.asarray(inside)
