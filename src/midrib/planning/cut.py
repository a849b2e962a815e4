"""Where the blade goes on one leaf."""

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
    dx, dy = curves.unit(after - before)
    across, margin = np.array([-dy, dx]), BLADE_MARGIN * midrib.length_px
    one, other = (
        point + side * (masks.reach_px(blade, point, side) + margin) for side in (across, -across)
    )
    angle_deg = float(np.degrees(np.arctan2(-dy, -dx)))
    return Cut(_point(point), angle_deg, (_point(one), _point(other)), keep)


def _point(array: Array) -> Point:
    return float(array[0]), float(array[1])
