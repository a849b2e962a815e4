"""Where the blade goes on one leaf."""

from collections.abc import Callable

import numpy as np

from midrib.core.arrays import Array, Point
from midrib.core.cut import Cut
from midrib.core.mask import Mask
from midrib.core.veins import Midrib
from midrib.geometry import curves, masks

CHORD_HALF_SPAN = 0.2  # of the midrib, on each side of the cut
BLADE_MARGIN = 0.04  # of the midrib's length, beyond each edge of the leaf


def place_cut(blade: Mask, midrib: Midrib, keep: float) -> Cut:
    before, point, after = midrib.at(keep + CHORD_HALF_SPAN * np.array([-1, 0, 1]))
    margin = BLADE_MARGIN * midrib.length_px
    return cut_across(
        point, after - before, keep, lambda side: masks.reach_px(blade, point, side) + margin
    )


def cut_across(point: Array, to_tip: Array, keep: float, reach_px: Callable[[Array], float]) -> Cut:
    """`reach_px` gives the blade's length from `point` in a direction."""
    dx, dy = curves.unit(to_tip)
    across = np.array([-dy, dx])
    one, other = (point + side * reach_px(side) for side in (across, -across))
    angle_deg = float(np.degrees(np.arctan2(-dy, -dx)))
    return Cut(_point(point), angle_deg, (_point(one), _point(other)), keep)


def _point(array: Array) -> Point:
    return float(array[0]), float(array[1])
