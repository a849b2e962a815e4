"""A leaf in millimetres: from depth, a calibrated plane or a scale."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from midrib.core.arrays import Array, Points, arc_of
from midrib.core.frame import Frame
from midrib.core.mask import Mask
from midrib.geometry import masks, projection
from midrib.geometry.depth_fit import fit_depth

AREA_SAMPLES = 60
PIXEL_CORNERS = np.array([[0, 0], [0, 1], [1, 0]])[:, None]


@dataclass(frozen=True)
class Surface:
    lift: Callable[[Points], Array]  # pixels to (count, 3) millimetres
    lower: Callable[[Array], Points]  # and back

    def arc_mm(self, line: Points) -> Array:
        """Each point's distance from the first, along the line."""
        return arc_of(self.lift(line))

    def area_mm2(self, mask: Mask) -> float:
        if not mask.area_px:
            return 0.0
        corners = masks.sample_of(mask, AREA_SAMPLES) + PIXEL_CORNERS
        here, below, beside = self.lift(corners.reshape(-1, 2)).reshape(3, -1, 3)
        down, across = below - here, beside - here
        squares = np.vecdot(down, down) * np.vecdot(across, across) - np.vecdot(down, across) ** 2
        return float(np.sqrt(squares.clip(0)).mean()) * mask.area_px


def surface_of(frame: Frame, mask: Mask, line: Points) -> Surface | None:
    """`line` runs the length of the leaf. None without a gauge, or if its depth is too poor."""
    camera, flat = frame.camera, frame.to_mm
    if camera and camera.depth_unit_mm and frame.depth is not None:
        if not (depths := fit_depth(frame.depth, mask, line, camera.fx)):
            return None
        unit_mm = camera.depth_unit_mm
        return Surface(
            lambda pixels: projection.rays(camera, pixels) * (unit_mm * depths(pixels))[:, None],
            partial(projection.project, camera),
        )
    if flat is not None:
        return Surface(
            lambda pixels: np.c_[_warped(flat, pixels), np.zeros(len(pixels))],
            lambda points: _warped(np.linalg.inv(flat), points[:, :2]),
        )
    if camera and camera.plane:
        lift = partial(projection.onto, camera.plane, camera)
        return Surface(lift, partial(projection.project, camera))
    return None


def _warped(matrix: Array, points: Points) -> Points:
    return cv2.perspectiveTransform(np.ascontiguousarray(points, float)[None], matrix)[0]
