"""A photo, ready to be measured."""

from dataclasses import dataclass, field
from enum import StrEnum

from midrib.core.arrays import Array, Rgb
from midrib.core.camera import Camera


def are_readings(depth: Array) -> Array:
    """0 and 65535 mean that the camera measured nothing."""
    return (depth > 0) & (depth < 65535)


class Gauge(StrEnum):
    """Where millimetres come from."""

    DEPTH = "depth"
    PLANE = "plane"
    SCALE = "scale"


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Rgb = field(repr=False)  # upright, at full size
    opaque: Array | None = field(default=None, repr=False)  # None: every pixel is
    depth: Array | None = field(default=None, repr=False)  # in the camera's depth unit
    camera: Camera | None = None
    to_mm: Array | None = field(default=None, repr=False)  # 3x3: pixels to a flat surface

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def gauge(self) -> Gauge | None:
        if self.depth is not None:
            return Gauge.DEPTH
        if self.to_mm is not None:
            return Gauge.SCALE
        return Gauge.PLANE if self.camera and self.camera.plane else None
