"""Smooth curves through scattered points."""

from math import hypot

import cv2
import numpy as np

from midrib.core.arrays import Array, Points

ROBUST_ROUNDS = 4
OUTLIER_SCALE = 0.02  # of the chord's length
STIFFNESS = 1e-4  # against bends that the points don't call for


def fit_between(
    start: Array, end: Array, points: Points, weights: Array, count: int = 21, degree: int = 4
) -> Points:
    """A polynomial curve from `start` to `end` that follows the points and shuns outliers."""
    chord = end - start
    normal = chord[::-1] * (-1, 1)
    along, aside = ((points - start) @ axis / (chord @ chord) for axis in (chord, normal))

    def basis(t: Array) -> Array:
        """Polynomials that vanish at both ends."""
        return np.asarray(np.vander(2 * t - 1, degree - 1, True) * (4 * t * (1 - t))[:, None])

    design = basis(along.clip(0, 1))
    weights = weights / (weights.sum() + 1e-9)
    penalty, trust = STIFFNESS * np.diag(np.arange(degree - 1) + 0.1), np.ones(len(points))
    for _ in range(ROBUST_ROUNDS):
        weighted = design.T * (weights * trust)
        shape = solved(weighted @ design + penalty, weighted @ aside)
        trust = 1 / (1 + ((aside - design @ shape) / OUTLIER_SCALE) ** 2)
    t = np.linspace(0, 1, count)
    return np.asarray(start + t[:, None] * chord + (basis(t) @ shape)[:, None] * normal)


def solved(matrix: Array, vector: Array) -> Array:
    """For a small system, several times quicker than NumPy."""
    return cv2.solve(matrix, vector[:, None])[1][:, 0]


def ribbon(line: Points, start_width: float, end_width: float) -> Points:
    """The outline of a line whose width changes evenly."""
    tangent = np.empty_like(line)
    tangent[:-1] = line[1:] - line[:-1]
    tangent[-1] = tangent[-2]
    half = (start_width + (end_width - start_width) * np.arange(len(line)) / (len(line) - 1)) / 2
    across = tangent[:, ::-1] * (1, -1) * (half / (np.hypot(*tangent.T) + 1e-9))[:, None]
    return np.concatenate([line + across, (line - across)[::-1]])


def principal_axis(points: Points) -> Array:
    """The unit vector along which the points spread most."""
    return np.asarray(np.linalg.eigh(np.cov(points.T))[1][:, -1])


def unit(vector: Array) -> Array:
    return vector / (hypot(*vector.tolist()) + 1e-12)
