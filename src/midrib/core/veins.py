"""The veins of one leaf."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from midrib.core.arrays import Array, Points, arc_of
from midrib.core.mask import Mask

# Fractions of the midrib, from base to tip, whose places the vein model predicts.
LANDMARKS = (0.0, 0.25, 0.5, 0.75, 1.0)


class VeinClass(IntEnum):
    """Pixel values of a vein mask."""

    BACKGROUND = 0
    MAIN = 1
    BRANCH = 2


@dataclass(frozen=True, eq=False)
class Midrib:
    """The main vein's centre line, from the leaf's base to its tip."""

    points: Points = field(repr=False)

    @cached_property
    def arc_px(self) -> Array:
        """Each point's distance from the base, along the line."""
        return arc_of(self.points)

    @property
    def length_px(self) -> float:
        return float(self.arc_px[-1])

    @property
    def base(self) -> Array:
        return np.asarray(self.points[0])

    @property
    def tip(self) -> Array:
        return np.asarray(self.points[-1])

    def at(self, fraction: float | Array) -> Array:
        """The point, or points, at a fraction of the arc length. Clamped to the ends."""
        arc = self.arc_px
        distance = np.asarray(fraction) * arc[-1]
        return np.stack([np.interp(distance, arc, axis) for axis in self.points.T], axis=-1)


@dataclass(frozen=True)
class Veins:
    """What the vein model saw in one leaf. Probabilities run from 0 to 1."""

    draw: Callable[[], tuple[Mask, Mask]] = field(repr=False)  # only if the masks are asked for
    midrib: Midrib | None  # None where no line could be traced
    direction_confidence: float  # that base and tip are not swapped
    cotyledon_probability: float
    whole_probability: float  # that base, tip and most of the blade are in view
    trimmed_probability: float

    @property
    def main(self) -> Mask:
        return self._masks[0]

    @property
    def branches(self) -> Mask:
        return self._masks[1]

    @cached_property
    def _masks(self) -> tuple[Mask, Mask]:
        return self.draw()
