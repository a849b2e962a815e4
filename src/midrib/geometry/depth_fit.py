"""A smooth sheet through a leaf's depth readings."""

from collections.abc import Callable

import cv2
import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.frame import are_readings
from midrib.core.mask import Mask
from midrib.geometry.curves import solved

EDGE_SHARE, MIN_EDGE_PX = 0.05, 2  # of the leaf's girth: a rim whose readings mix with what's below
MAX_READINGS = 400
MIN_VALID_SHARE = 0.15  # of the pixels inside that rim
MIN_READINGS_AT_EACH_END = 4  # in the first and the last third, or the slope would be a guess
MAX_RISE = 0.9  # of the leaf's length: no reading of it is this far from its median
MAX_SCATTER = 0.08  # of the leaf's length: with more, the readings show no surface
MIN_SCATTER = 0.003
STIFFENINGS = 1000, 100, 10, 1, 1  # in each round; a stiff start can't bend to outliers
OUTLIER_SCATTERS = 4.0
STIFFNESS = 1e-4 * np.diag([1e-6, 1e-6, 1e-6, 1, 1, 3, 1, 10, 30, 30])  # against each term

Depths = Callable[[Points], Array]


def fit_depth(depth: Array, mask: Mask, line: Points, focal_px: float) -> Depths | None:
    """The sheet may bend along `line` and fold at it. None if the readings can't carry one.

    Holes are bridged, and readings of other things are rejected.
    """
    points = _inner_points(mask)
    readings = depth[points[:, 1], points[:, 0]].astype(float)
    valid = are_readings(readings)
    if not valid.any() or valid.mean() < MIN_VALID_SHARE:
        return None
    terms_at = _terms_along(line)
    terms, readings = terms_at(points[valid]), readings[valid]
    middle, angle = (
        np.sort(readings)[len(readings) // 2],
        np.linalg.norm(line[-1] - line[0]) / focal_px,
    )
    # Inverse depth, in which a plane is linear, scaled to be about a height in leaf lengths.
    heights = (middle / readings - 1) / angle
    weights, scatter = 1.0 * (np.abs(heights) < MAX_RISE), np.inf
    for stiffening in STIFFENINGS:
        weighted = terms.T * (weights / (weights.sum() + 1e-9))
        normal = weighted @ terms + stiffening * STIFFNESS
        shape = solved(normal, weighted @ heights)
        errors = np.abs(heights - terms @ shape)
        scatter = max(1.48 * float(np.sort(errors)[len(errors) // 2]), MIN_SCATTER)
        weights = np.maximum(1 - (errors / (OUTLIER_SCATTERS * scatter)) ** 2, 0) ** 2
    along = terms[weights > 0, 1]
    fewest = min((along < -1 / 6).sum(), (along > 1 / 6).sum())
    if scatter > MAX_SCATTER or fewest < MIN_READINGS_AT_EACH_END:
        return None
    return lambda pixels: middle / (1 + angle * (terms_at(pixels) @ shape))


def _inner_points(mask: Mask) -> Array:
    inset = cv2.distanceTransform(mask.padded(), cv2.DIST_L2, 3)[1:-1, 1:-1]
    rim_px = min(max(MIN_EDGE_PX, EDGE_SHARE * np.sqrt(mask.area_px)), inset.max() / 2)
    step = int(np.ceil(np.sqrt(mask.area_px / MAX_READINGS)))
    return np.argwhere(inset[::step, ::step] > rim_px)[:, ::-1] * step + (mask.x, mask.y)


def _terms_along(line: Points) -> Callable[[Points], Array]:
    """The sheet's terms at given pixels, in leaf lengths along the line and across it."""
    chord = line[-1] - line[0]
    axes = np.array([chord, chord[::-1] * (-1, 1)]) / (chord @ chord)
    middle = (line[0] + line[-1]) / 2
    spine = axes @ (line - middle).T

    def terms(pixels: Points) -> Array:
        t, s = axes @ (pixels - middle).T
        fold, tt, ss = np.abs(s - np.interp(t, *spine)), t * t, s * s
        return np.array([np.ones(len(t)), t, s, tt, fold, ss, t * s, t * fold, t * tt, t * ss]).T

    return terms
