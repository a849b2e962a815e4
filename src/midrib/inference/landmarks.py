"""Reads a leaf's midrib from the vein model's heatmaps."""

import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.veins import Midrib
from midrib.geometry import affine
from midrib.planning.midrib import trace

PEAK_RADIUS_CELLS = 2
MIN_MAIN_CHANCE = 0.1  # of a pixel that helps to place the midrib
LANDMARK_WEIGHT_PX = 15  # an inner landmark counts as this many main-vein pixels


def read_midrib(main: Array, heatmaps: Array, view: Array) -> tuple[Midrib | None, float]:
    """The midrib in the photo, and the confidence that its base and tip are not swapped."""
    to_photo, stride = np.linalg.inv(view), len(main) / heatmaps.shape[1]
    landmarks = np.array([_peak(heatmap) for heatmap in heatmaps])
    marks = affine.apply(to_photo, (landmarks + 0.5) * stride - 0.5)

    likely = main > MIN_MAIN_CHANCE
    pixels = affine.apply(to_photo, np.argwhere(likely)[:, ::-1])
    weights = np.r_[main[likely] ** 2, np.full(len(marks) - 2, LANDMARK_WEIGHT_PX)]
    midrib = trace(marks[0], marks[-1], np.vstack([pixels, marks[1:-1]]), weights)
    return midrib, _direction(heatmaps, landmarks)


def _peak(heatmap: Array) -> Array:
    """The centre of mass around the highest cell, as x and y."""
    peak = np.unravel_index(heatmap.argmax(), heatmap.shape)
    top, left = (max(int(index) - PEAK_RADIUS_CELLS, 0) for index in peak)
    near = heatmap[top : peak[0] + PEAK_RADIUS_CELLS + 1, left : peak[1] + PEAK_RADIUS_CELLS + 1]
    x, y = (near.sum(axis) @ np.arange(near.shape[1 - axis]) / near.sum() for axis in (0, 1))
    return np.array([left + x, top + y])


def _direction(heatmaps: Array, landmarks: Points) -> float:
    """How much of the base's and the tip's heatmap lies at its own end: the lesser of the two."""
    (dx, dy), (x, y) = landmarks[-1] - landmarks[0], (landmarks[-1] + landmarks[0]) / 2
    cells = np.arange(heatmaps.shape[1])
    tip_half = (cells - x) * dx + (cells[:, None] - y) * dy > 0
    return min(float(heatmaps[0][~tip_half].sum()), float(heatmaps[-1][tip_half].sum()), 1.0)
