"""Gives a coarse mask the lobes and teeth that the photo shows."""

import cv2
import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine
from midrib.geometry.windows import box_to_grid

MIN_ENLARGEMENT, MAX_ENLARGEMENT = 5, 10  # below it the grid is fine enough
COLOUR_REACH_CELLS = 1.5
MIN_CONTRAST = 110.0  # 8-bit levels; an edge with less moves the outline little
COLOUR_SAY = 8.0  # log odds between the two sides of an edge of full contrast
SURE = 0.01


def sharpened(chances: Array, window: Array, photo: Rgb) -> Array:
    """Log odds on a finer grid: near the outline, a pixel joins the side that it resembles."""
    cells = len(chances)
    factor = int(min((window[2:] - window[:2]).max() / cells, MAX_ENLARGEMENT))
    size = (cells * factor,) * 2
    smooth = cv2.resize(chances, size, interpolation=cv2.INTER_CUBIC).clip(SURE, 1 - SURE)
    odds = cv2.log(smooth / (1 - smooth))
    view = box_to_grid(window, size[0])
    colours = affine.warp_smoothly(photo, view, size, cv2.BORDER_REPLICATE).astype(np.float32)
    coarse = cv2.resize(colours, (cells, cells), interpolation=cv2.INTER_AREA)
    leaf, outside = (_nearby(coarse, side**3) for side in (chances, 1 - chances))
    power = np.square(leaf - outside).sum(2, keepdims=True)
    slope = (leaf - outside) * power / (power**2 + MIN_CONTRAST**4)
    middle = (slope * (leaf + outside)).sum(2) / 2
    likeness = cv2.transform(cv2.resize(slope, size) * colours, np.ones((1, 3)))
    likeness -= cv2.resize(middle, size)
    return odds + COLOUR_SAY * likeness.clip(-0.5, 0.5)


def _nearby(colours: Array, weights: Array) -> Array:
    """The weighted mean colour around each cell."""
    weights = weights[..., None] + 1e-6
    sums = cv2.GaussianBlur(np.dstack([colours * weights, weights]), (0, 0), COLOUR_REACH_CELLS)
    return sums[..., :3] / sums[..., 3:]
