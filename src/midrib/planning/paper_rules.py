"""The pumpkin paper's post-processing (section 2.3). It sees veins alone, so it checks nothing."""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.cut import Cut, Reason, Skip
from midrib.core.mask import Mask
from midrib.core.veins import Midrib, VeinClass
from midrib.geometry import masks
from midrib.geometry.skeleton import path_to_farthest, skeleton
from midrib.planning.cut import cut_across

MIN_LENGTH_PX = 8  # a shorter main vein is a speck
MIN_JUNCTION_REACH_PX = 2


@dataclass(frozen=True)
class MainVein:
    mask: Mask
    midrib: Midrib | None  # from root to tip
    outcome: Cut | Skip


def plan(classes: Array, keep: float) -> list[MainVein]:
    """`classes` holds a `VeinClass` for each pixel. Each connected main vein gets a decision."""
    branches, planned = Mask(0, 0, classes == VeinClass.BRANCH), []
    for main in masks.pieces(classes == VeinClass.MAIN, MIN_LENGTH_PX):
        line = masks.points_of(Mask(main.x, main.y, skeleton(main.pixels)))
        if len(line) >= MIN_LENGTH_PX:
            planned.append(_decide(main, line, branches, keep))
    return planned


def _decide(main: Mask, line: Points, branches: Mask, keep: float) -> MainVein:
    if not (junctions := _junctions(main, main.area_px / len(line), branches)):
        return MainVein(main, None, Skip(Reason.BASE_AMBIGUOUS))
    root = np.mean([_nearest(line, junction) for junction in junctions], axis=0)  # Eq. 13
    path = path_to_farthest(line, _nearest(line, root))  # Eq. 15
    point = path[int(keep * (len(path) - 1))]  # Eq. 14, counted in steps
    midrib = Midrib(Midrib(path).at(np.linspace(0, 1, 21)))
    cut = cut_across(point, path[-1] - point, keep, lambda _: midrib.length_px / 2)  # Eq. 16
    return MainVein(main, midrib, cut)


def _junctions(main: Mask, width_px: float, branches: Mask) -> list[Array]:
    """Where branch veins come within the main vein's width of it."""
    reach = max(MIN_JUNCTION_REACH_PX, round(width_px))
    near = cv2.dilate(np.pad(main.pixels, reach).view(np.uint8), np.ones((2 * reach + 1,) * 2))
    x, y = main.x - reach, main.y - reach
    met = near.view(bool) & branches.within(x, y, near.shape[1], near.shape[0])
    return [masks.centroid(piece) + np.array([x, y]) for piece in masks.pieces(met)]


def _nearest(line: Points, point: Array) -> Array:
    return line[np.linalg.norm(line - point, axis=1).argmin()]
