"""Where the blade goes on one leaf."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from midrib.core.arrays import Array, Point
from midrib.core.cut import Cut
from midrib.core.mask import Mask
from midrib.core.veins import Midrib
from midrib.geometry import curves, masks
from midrib.geometry.surface import Surface

CHORD_HALF_SPAN = 0.2  # of the midrib, on each side of the cut
BLADE_MARGIN = 0.04  # of the midrib's length, beyond each edge of the leaf


def chord_at(midrib: Midrib, keep: float, surface: Surface | None) -> Array:
    """The cut point, between two that give its direction. Lengths are the surface's, if known."""
    arc = surface.arc_mm(midrib.points) if surface else midrib.arc_px
    wanted = (keep + CHORD_HALF_SPAN * np.array([-1, 0, 1])) * arc[-1]
    return midrib.at(np.interp(wanted, arc, midrib.arc_px) / midrib.length_px)


def place_cut(leaf: Mask, chord: Array, keep: float, length_px: float) -> Cut:
    before, point, after = chord
    margin = BLADE_MARGIN * length_px
    return cut_across(
        point, after - before, keep, lambda side: masks.reach_px(leaf, point, side) + margin
    )


def cut_across(point: Array, to_tip: Array, keep: float, reach_px: Callable[[Array], float]) -> Cut:
    """`reach_px` gives the blade's length from `point` in a direction."""
    dx, dy = curves.unit(to_tip)
    across = np.array([-dy, dx])
    one, other = (point + side * reach_px(side) for side in (across, -across))
    angle_deg = float(np.degrees(np.arctan2(-dy, -dx)))
    return Cut(as_point(point), angle_deg, (as_point(one), as_point(other)), keep)


def with_removal(cut: Cut, leaf: Mask, along_blade: Array, surface: Surface | None) -> Cut:
    """Adds how much of the leaf lies beyond the blade, whose direction in the photo is given."""
    rows, columns = np.ogrid[leaf.slices]
    (x, y), (dx, dy) = cut.point, along_blade
    removed = Mask(leaf.x, leaf.y, leaf.pixels & ((columns - x) * dy > (rows - y) * dx))
    if not surface:
        fraction = removed.area_px / leaf.area_px
        return replace(cut, removed_area_px=removed.area_px, removed_fraction=fraction)
    area_mm2 = surface.area_mm2(removed)
    fraction = min(area_mm2 / surface.area_mm2(leaf), 1)
    return replace(
        cut, removed_area_px=removed.area_px, removed_area_mm2=area_mm2, removed_fraction=fraction
    )


def as_point(array: Array) -> Point:
    return float(array[0]), float(array[1])
