"""Pieces of real photos that lend their texture to rendered scenes."""

from __future__ import annotations

from dataclasses import dataclass, field

import cv2
import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.core.mask import Mask
from midrib.rendering import noise

MAX_SIDE_PX = 320


@dataclass(frozen=True)
class Cutout:
    """A real leaf."""

    relative_colour: Array  # divided by its mean, so that it can be given any colour
    alpha: Array
    grain: Array  # fine brightness variation of a square inside it, around 0

    @classmethod
    def from_photo(cls, photo: Rgb, mask: Mask) -> Cutout:
        zoom = min(1.0, MAX_SIDE_PX / max(mask.pixels.shape))
        layers: Array = np.dstack([photo[mask.slices], mask.pixels]).astype(np.float32)
        layers = cv2.resize(layers, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        layers = np.pad(layers, ((3, 3), (3, 3), (0, 0)))
        # The rim holds some of the old background, which would give the pasting away.
        alpha = cv2.erode(layers[..., 3], np.ones((3, 3)), iterations=2)
        colour = layers[..., :3] + 25
        colour /= colour[alpha > 0.5].mean(0)
        room = cv2.distanceTransform((alpha > 0.5).astype(np.uint8), cv2.DIST_C, 3)
        row, column = np.unravel_index(room.argmax(), room.shape)
        half = int(room.max()) - 1
        grey = colour[row - half : row + half + 1, column - half : column + half + 1].mean(2)
        return cls(colour, alpha, np.clip(grey / noise.blur(grey, 10) - 1, -0.4, 0.4))


@dataclass(frozen=True)
class Materials:
    """Without any, scenes are wholly procedural."""

    cutouts: list[list[Cutout]] = field(default_factory=list)  # a list for each species
    backgrounds: list[Rgb] = field(default_factory=list)
