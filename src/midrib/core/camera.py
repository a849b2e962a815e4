"""A pinhole camera."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Camera:
    """Intrinsics in pixels. Axes: x right, y down, z forward."""

    fx: float
    fy: float
    cx: float
    cy: float
    depth_unit_mm: float
