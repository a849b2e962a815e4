"""The scale that a square marker in a photo gives."""

from functools import cache

import cv2
import numpy as np
from cv2 import aruco

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine

DICTIONARIES = (
    aruco.DICT_4X4_1000,
    aruco.DICT_5X5_1000,
    aruco.DICT_6X6_1000,
    aruco.DICT_7X7_1000,
    aruco.DICT_ARUCO_ORIGINAL,
    aruco.DICT_APRILTAG_36h11,
)
SEARCH_SIDE_PX = 2000
MIN_SIDE_PX = 20  # a smaller one gives areas that are several percent out
MIN_CONTRAST = 30  # 8-bit levels between its border and the paper around it
MAX_STRETCH = 1.05  # of one direction over the other; more means that it is tilted
SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def marker_scale(pixels: Rgb, side_mm: float) -> Array | None:
    """The map from pixels to millimetres, in the plane of the largest marker."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    size = np.array(grey.shape[::-1])
    small = np.maximum(np.rint(size * min(1, SEARCH_SIDE_PX / size.max())), 1).astype(int)
    found, *_ = _detector().detectMarkersMultiDict(affine.resize(grey, tuple(small.tolist())))
    for rough in sorted(found, key=cv2.contourArea, reverse=True):
        corners = _refined(grey, (rough[0] + 0.5) * size / small - 0.5)
        if corners is not None:
            fit = np.linalg.lstsq(np.c_[corners, np.ones(4)], SQUARE * side_mm)[0]
            return np.vstack([fit.T, (0, 0, 1)])
    return None


def is_tilted(to_mm: Array) -> bool:
    return bool(np.linalg.cond(to_mm[:2, :2]) > MAX_STRETCH)


def _refined(grey: Array, corners: Array) -> Array | None:
    """Where its four edges meet, each placed at half contrast. None if they are no black border."""
    side_px = np.sqrt(cv2.contourArea(corners.astype(np.float32)))
    if side_px < MIN_SIDE_PX:
        return None
    offsets, lines = np.linspace(-1, 1, 41) * max(2.5, side_px / 18), []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        outward = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        stations = np.linspace(start, end, 22)[3:-3]
        places = (stations[:, None] + offsets[:, None] * outward).astype(np.float32)
        profiles = cv2.remap(grey, places[..., 0], places[..., 1], cv2.INTER_LINEAR).astype(float)
        dark, light = profiles[:, :1], profiles[:, -1:]
        if np.median(light - dark) < MIN_CONTRAST:
            return None
        shade = ((light - profiles) / np.maximum(light - dark, 1)).clip(0, 1)
        edge = stations + (offsets[0] + np.trapezoid(shade, offsets))[:, None] * outward
        dx, dy, x, y = cv2.fitLine(edge.astype(np.float32), cv2.DIST_HUBER, 0, 0.01, 0.01).ravel()
        lines.append(np.cross((x, y, 1.0), (dx, dy, 0.0)))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    return meetings[:, :2] / meetings[:, 2:]


@cache
def _detector() -> aruco.ArucoDetector:
    return aruco.ArucoDetector([aruco.getPredefinedDictionary(name) for name in DICTIONARIES])
