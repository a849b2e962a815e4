"""Turns a map of vein chances into a connected main vein and branches without specks."""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.mask import Mask
from midrib.core.veins import Midrib
from midrib.geometry import affine, curves, ridges

MIN_CHANCE, SURE_CHANCE = 0.3, 0.6  # a vein has the first throughout, and the second somewhere
MIN_BRANCH_LENGTH = 0.05  # of the leaf's size
MIN_SEEN_SHARE = 0.4  # of a midrib; with less in view, its line is not moved
MIDRIB_DEGREE = 7
MAIN_CLEARANCE = 1.6  # main-vein widths in which nothing is a branch
SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class VeinMap:
    chances: Array  # that a pixel shows a vein
    view: Array  # maps the photo to `chances`

    def along(self, midrib: Midrib) -> ridges.Ridge:
        """The vein that runs nearest to `midrib`, in the photo."""
        ridge = ridges.follow(self.chances, affine.apply(self.view, midrib.points))
        return ridges.Ridge(
            affine.apply(affine.inverse(self.view), ridge.points),
            ridge.brightness,
            ridge.widths_px / affine.magnification(self.view),
        )


def snapped(midrib: Midrib, ridge: ridges.Ridge) -> Midrib:
    if (ridge.brightness > MIN_CHANCE).mean() < MIN_SEEN_SHARE:
        return midrib
    points, weights = ridge.points, ridge.brightness + 0.05
    return Midrib(curves.fit_between(points[0], points[-1], points, weights, degree=MIDRIB_DEGREE))


def vein_masks(blade: Mask, veins: VeinMap, midrib: Midrib | None) -> tuple[Mask, Mask]:
    """The main vein, from its first visible point to its last, and all the other veins."""
    to_box, size = affine.shift(-blade.x, -blade.y) @ affine.inverse(veins.view), blade.box[2:]
    branches = affine.warp(_without_specks(veins.chances), to_box, size) > 255 * MIN_CHANCE
    main = np.zeros_like(branches)
    if midrib:
        ridge = veins.along(midrib)
        main = _stroke(blade, midrib, ridge, 1)
        branches &= ~_stroke(blade, midrib, ridge, MAIN_CLEARANCE)
    return (
        Mask.tight(main & blade.pixels, blade.x, blade.y),
        Mask.tight(branches & blade.pixels, blade.x, blade.y),
    )


def _without_specks(chances: Array) -> Array:
    """As 8-bit levels."""
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(
        (chances > MIN_CHANCE).view(np.uint8)
    )
    extents = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
    kept = np.bincount(pieces[chances > SURE_CHANCE], minlength=count) > 0
    kept &= extents >= MIN_BRANCH_LENGTH * len(chances)
    kept[0] = True
    return (chances * kept.take(np.asarray(pieces, np.int32)) * 255).astype(np.uint8)


def _stroke(blade: Mask, midrib: Midrib, ridge: ridges.Ridge, widening: float) -> Array:
    """The midrib, in the blade's box, tapering as the ridge does."""
    canvas = np.zeros(blade.pixels.shape, np.uint8)
    seen = np.flatnonzero(ridge.brightness > MIN_CHANCE)
    if len(seen) > 1:
        stations = np.arange(seen[0], seen[-1] + 1)
        line = midrib.at(stations / (len(ridge.points) - 1)) - (blade.x, blade.y)
        ends = (np.median(half) for half in np.array_split(ridge.widths_px[seen], 2))
        outline = curves.ribbon(line, *(max(widening * width - 1, 0) for width in ends))
        corners = np.rint(outline * 2**SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(canvas, [corners], 1, shift=SUBPIXEL_BITS)
    return canvas.view(bool)
