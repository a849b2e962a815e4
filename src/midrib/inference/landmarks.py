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
    to_photo, stride = affine.inverse(view), len(main) / heatmaps.shape[1]
    landmarks = _peaks(heatmaps)
    marks = affine.apply(to_photo, (landmarks + 0.5) * stride - 0.5)

    likely = np.flatnonzero(main > MIN_MAIN_CHANCE)
    pixels = affine.apply(to_photo, np.transpose(np.divmod(likely, len(main))[::-1]))
    weights = np.concatenate([main.take(likely) ** 2, [LANDMARK_WEIGHT_PX] * (len(marks) - 2)])
    midrib = trace(marks[0], marks[-1], np.vstack([pixels, marks[1:-1]]), weights)
    return midrib, _direction(heatmaps, landmarks)


def _peaks(heatmaps: Array) -> Points:
    """The centre of mass around each one's highest cell."""
    count, side, _ = heatmaps.shape
    highest = np.divmod(heatmaps.reshape(count, -1).argmax(1), side)
    cells = np.arange(side)
    rows, columns = (np.abs(cells - index[:, None]) <= PEAK_RADIUS_CELLS for index in highest)
    near = heatmaps * (rows[:, :, None] & columns[:, None])
    across, down = near.sum(1), near.sum(2)
    return np.transpose([across @ cells, down @ cells]) / across.sum(1, keepdims=True)


def _direction(heatmaps: Array, landmarks: Points) -> float:
    """How much of the base's and the tip's heatmap lies at its own end: the lesser of the two."""
    (dx, dy), (x, y) = landmarks[-1] - landmarks[0], (landmarks[-1] + landmarks[0]) / 2
    cells = np.arange(heatmaps.shape[1])
    tip_half = (cells - x) * dx + (cells[:, None] - y) * dy > 0
    return min(float(heatmaps[0][~tip_half].sum()), float(heatmaps[-1][tip_half].sum()), 1.0)
