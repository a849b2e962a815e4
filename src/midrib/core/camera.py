"""A camera, and what its calibration says about the world."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from midrib.core.errors import MidribError

Vector = tuple[float, float, float]
Row = tuple[float, float, float, float]

DISTORTION_COUNTS = 0, 4, 5, 8
RIGID_TOLERANCE = 5e-3
MAX_KEEP_OFFSET = 0.2


@dataclass(frozen=True)
class Plane:
    """In the camera's frame."""

    point_mm: Vector
    normal: Vector


@dataclass(frozen=True)
class Camera:
    """Intrinsics are in pixels. Axes: x right, y down, z forward."""

    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}

    fx: float
    fy: float
    cx: float
    cy: float
    depth_unit_mm: float | None = None
    distortion: tuple[float, ...] = ()  # in OpenCV's order: k1, k2, p1, p2, k3
    width: int | None = None  # of the photos that the intrinsics are for
    height: int | None = None
    plane: Plane | None = None  # in which leaves are taken to lie, where there is no depth
    camera_to_robot: tuple[Row, Row, Row, Row] | None = None  # rigid, in millimetres
    robot_frame: str = "robot"
    keep_offset: float = 0.0  # added to the kept fraction that is asked for

    def __post_init__(self) -> None:
        has_unit = self.depth_unit_mm is not None
        faults = {
            "fx and fy must be above 0": not (self.fx > 0 and self.fy > 0),
            "depth_unit_mm must be above 0": has_unit and not (self.depth_unit_mm or 0) > 0,
            "distortion must have 4, 5 or 8 numbers": len(self.distortion) not in DISTORTION_COUNTS,
            "width and height go together": (self.width is None) != (self.height is None),
            "the plane must lie in front of the camera": not self._sees_its_plane(),
            "camera_to_robot must be a rotation and a shift": not self._is_rigid(),
            f"keep_offset must be within {MAX_KEEP_OFFSET} of 0": not (
                abs(self.keep_offset) <= MAX_KEEP_OFFSET
            ),
        }
        if found := [fault for fault, applies in faults.items() if applies]:
            raise MidribError("; ".join(found))

    def _sees_its_plane(self) -> bool:
        plane = self.plane
        return not plane or np.dot(plane.point_mm, plane.normal) * plane.normal[2] > 0

    def _is_rigid(self) -> bool:
        matrix = np.eye(4) if self.camera_to_robot is None else np.array(self.camera_to_robot)
        turn = matrix[:3, :3]
        keeps_lengths = np.allclose(turn @ turn.T, np.eye(3), atol=RIGID_TOLERANCE)
        return keeps_lengths and np.linalg.det(turn) > 0 and np.allclose(matrix[3], (0, 0, 0, 1))
