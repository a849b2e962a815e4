"""Anti-aliased coverage of polygons and tapering lines."""

import cv2
import numpy as np

from midrib.core.arrays import Array, Points

SUBPIXEL_BITS = 4
SUPERSAMPLING = 3


def bounds(points: Points, margin: float) -> tuple[Array, tuple[int, int]]:
    """The top-left pixel and the shape of a crop that holds `points`."""
    origin = np.floor(points.min(0) - margin).astype(int)
    width, height = np.ceil(points.max(0) + margin).astype(int) - origin + 1
    return origin, (int(height), int(width))


def fill(shape: tuple[int, int], polygons: list[Points], values: list[float]) -> Array:
    """Paints polygons, in turn, with values from 0 to 1."""
    fine = np.zeros((shape[0] * SUPERSAMPLING, shape[1] * SUPERSAMPLING), np.uint8)
    for polygon, value in zip(polygons, values, strict=True):
        corners = np.rint(((polygon + 0.5) * SUPERSAMPLING - 0.5) * 2**SUBPIXEL_BITS)
        cv2.fillPoly(fine, [corners.astype(np.int32)], 255 * value, shift=SUBPIXEL_BITS)
    return cv2.resize(fine, shape[::-1], interpolation=cv2.INTER_AREA) / np.float32(255)


def arc(start: Array, end: Array, bow: float) -> Points:
    """A curve between two points that sags by `bow` times their distance."""
    t = np.linspace(0, 1, 14)[:, None]
    chord = end - start
    return np.asarray(start + t * chord + 4 * bow * t * (1 - t) * chord[::-1] * (1, -1))
