"""Moves a sheet's shapes into the pixels of the upright photo."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from midrib.core.arrays import Points
from midrib.core.errors import MidribError
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.geometry.orientation import Orientation
from midrib.io import rle
from midrib.io.labels.options import Coordinates
from midrib.io.labels.sheet import Sheet
from midrib.io.rle import Segmentation

MAX_REACH = 10  # photo sides; a point further out is a mistake, and costly to draw


@dataclass(frozen=True)
class Placement:
    drawn_size: tuple[int, int]
    turn: Orientation
    relative: bool

    def points(self, drawn: Points) -> Points:
        drawn = drawn * self.drawn_size if self.relative else drawn
        if not (np.abs(drawn) < MAX_REACH * max(self.drawn_size)).all():
            raise MidribError("a point lies far outside the photo.")
        return affine.apply(self.turn.matrix(*self.drawn_size), drawn)

    def pixels(self, drawn: Mask | dict[str, Any]) -> Segmentation:
        width, height = self.drawn_size
        if isinstance(drawn, dict):
            rle.check(drawn, width, height)
            if self.turn == Orientation():
                return rle.union([drawn], width, height)
            drawn = rle.decode(drawn, width, height)
        upright = self.turn.of_image(drawn.within(0, 0, width, height).view(np.uint8))
        return rle.encode(Mask.tight(upright), upright.shape[1], upright.shape[0])


def place(
    sheet: Sheet, size: tuple[int, int], turn: Orientation, coordinates: Coordinates | None
) -> Placement:
    """`size` is the upright photo's, and `turn` is what its EXIF orientation asks for."""
    ways = {Coordinates.UPRIGHT: Placement(size, Orientation(), sheet.relative)}
    if turn != Orientation():
        stored = (size[1], size[0]) if turn.swap else size
        ways[Coordinates.STORED] = Placement(stored, turn, sheet.relative)
        if known := coordinates or (sheet.upright and Coordinates.UPRIGHT):
            ways = {known: ways[known]}
    fitting = [way for way in ways.values() if sheet.size in (None, way.drawn_size)]
    if sheet.size and not fitting:
        stated, actual = (f"{width}x{height}" for width, height in (sheet.size, size))
        raise MidribError(f"the labels are for {stated} pixels, but the photo has {actual}.")
    if len(fitting) > 1:
        raise MidribError(
            "the photo has an EXIF rotation, and the labels don't say whether they follow it. "
            "Pass --coordinates upright if they do, or --coordinates stored if not."
        )
    return fitting[0]
