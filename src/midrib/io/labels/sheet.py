"""What a label file says about one photo, before it is checked."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from midrib.core.arrays import Points
from midrib.core.mask import Mask
from midrib.geometry import affine

ELLIPSE_CORNERS = 72


@dataclass(frozen=True)
class Shape:
    """Points are measured from the image's corner. A shape has one of the three forms, or none."""

    names: tuple[str, ...]  # one of them should say what it is
    polygons: list[Points] = field(default_factory=list)
    line: Points | None = None
    pixels: Mask | dict[str, Any] | None = None  # a patch, or COCO's RLE
    group: object = None  # shapes that share one are parts of one leaf
    attributes: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Sheet:
    source: Path  # the label file
    file_name: str  # of the photo; some formats give no suffix
    shapes: list[Shape]
    size: tuple[int, int] | None = None
    attributes: dict[str, Any] = field(default_factory=dict)
    upright: bool = False  # it is known to follow the photo's EXIF orientation
    relative: bool = False  # points run from 0 to 1


def points(values: Any) -> Points:
    """From pairs, or from x and y in turn."""
    return np.asarray(values, float).reshape(-1, 2)


def rectangle(one: Points, other: Points, radians: float = 0) -> Points:
    """From two opposite corners, turned about its centre."""
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (other - one) / 2
    return affine.apply(affine.turn(radians), corners) + (one + other) / 2


def ellipse(x: float, y: float, x_radius: float, y_radius: float, radians: float = 0) -> Points:
    angles = np.linspace(0, 2 * np.pi, ELLIPSE_CORNERS, endpoint=False)
    ring = np.c_[x_radius * np.cos(angles), y_radius * np.sin(angles)]
    return affine.apply(affine.shift(x, y) @ affine.turn(radians), ring)
