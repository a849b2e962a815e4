"""Lengths and counts of a leaf's veins."""

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.mask import Mask
from midrib.core.veins import Midrib, Veins
from midrib.geometry.skeleton import skeleton

STAIRCASE = 0.948  # a line's true length over the sum of its steps, averaged over directions
BRANCH_BAND = 0.06, 0.10  # of the midrib's length: the distances from it at which to count


def venation(veins: Veins) -> tuple[float, int | None]:
    """The length of all veins in pixels, and the number of branches beside the midrib."""
    lines = Mask(veins.branches.x, veins.branches.y, skeleton(veins.branches.pixels))
    length_px = line_length_px(lines.pixels)
    if not veins.midrib:
        return length_px, None
    return length_px + veins.midrib.length_px, _branch_count(lines, veins.midrib)


def line_length_px(lines: Array) -> float:
    """Of lines one pixel wide. A diagonal step counts only where no straight ones go round it."""
    here, right, below, across = lines[:-1, :-1], lines[:-1, 1:], lines[1:, :-1], lines[1:, 1:]
    straight = (lines[1:] & lines[:-1]).sum() + (lines[:, 1:] & lines[:, :-1]).sum()
    slanted = ((here == across) & (right == below) & (here != right)).sum()
    return STAIRCASE * float(straight + np.sqrt(2) * slanted)


def _branch_count(lines: Mask, midrib: Midrib) -> int:
    if not lines.area_px:
        return 0
    spine = np.rint(midrib.points - (lines.x, lines.y)).astype(np.int32)
    band = np.zeros(lines.pixels.shape, np.uint8)
    for value, reach in zip((1, 0), reversed(BRANCH_BAND), strict=True):
        cv2.polylines(band, [spine], False, value, 1 + round(2 * reach * midrib.length_px))
    return cv2.connectedComponents(band & lines.pixels.view(np.uint8))[0] - 1
