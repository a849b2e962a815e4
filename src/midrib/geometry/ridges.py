"""Follows a bright line through a map, near a guess of where it runs."""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Array, Points

STATIONS = 64
OFFSETS = 81  # across the guess, at each station
REACH = 0.1  # of the guess's length, to either side
MAX_DRIFT = 3  # offsets from one station to the next
DRIFT_COST, DISTANCE_COST = 0.03, 0.3  # against a brightness of 1
WIDTH_REACH = 8  # offsets to either side that count towards the width


@dataclass(frozen=True)
class Ridge:
    points: Points
    brightness: Array  # at each point
    widths_px: Array


def follow(field: Array, guess: Points) -> Ridge:
    """The brightest smooth path in a band along `guess`. `field` is float32, from 0 to 1."""
    along = np.linspace(0, len(guess) - 1, STATIONS)
    centres = np.stack([np.interp(along, np.arange(len(guess)), axis) for axis in guess.T], 1)
    tangents = np.gradient(centres, axis=0)
    steps = np.linalg.norm(tangents, axis=1, keepdims=True)
    offsets, reach_px = np.linspace(-1, 1, OFFSETS), REACH * steps.sum()
    normals = tangents[:, ::-1] * (1, -1) / (steps + 1e-9) * reach_px
    grid = (centres[:, None] + offsets[:, None] * normals[:, None]).astype(np.float32)
    band = cv2.remap(field, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR)

    # Smoothing puts the peak of a wide, flat-topped vein in its middle.
    smooth = cv2.GaussianBlur(band, (9, 1), 0)
    path = _best_path(smooth - DISTANCE_COST * offsets**2)
    near = np.abs(np.arange(OFFSETS) - path[:, None]) <= WIDTH_REACH
    widths = (band * near).sum(1) * 2 * reach_px / (OFFSETS - 1)
    rows = np.arange(STATIONS)
    return Ridge(grid[rows, path].astype(float), band[rows, path], widths)


def _best_path(gains: Array) -> Array:
    """A column for each row, by dynamic programming."""
    columns = np.arange(gains.shape[1])
    drift = np.abs(columns[:, None] - columns)
    costs = np.where(drift <= MAX_DRIFT, DRIFT_COST * drift**2, np.inf)
    totals = gains.astype(float)
    for row in range(1, len(gains)):
        totals[row] += (totals[row - 1] - costs).max(1)
    path = [totals[-1].argmax()]
    for total in totals[-2::-1]:
        path.append((total - costs[path[-1]]).argmax())
    return np.array(path[::-1])
