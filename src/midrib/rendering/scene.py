"""A rendered scene and its exact truth."""

from dataclasses import dataclass

import numpy as np

from midrib.core.arrays import Array, Point, Rgb
from midrib.core.camera import Camera
from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.core.veins import Midrib

WHOLE_VISIBLE_SHARE = 0.9


@dataclass(frozen=True)
class RenderedLeaf:
    visible: Mask
    whole: Mask  # as if nothing lay on it; it may reach outside the frame
    midrib: Midrib | None  # None for a leaf cut from a photo
    midrib_depth_mm: Array | None  # at each of the midrib's points
    kind: Kind
    seedling: int | None
    trimmed: bool
    track: int | None

    @property
    def is_whole(self) -> bool:
        """Base, tip and 90% of the blade are in view."""
        if self.midrib is None or self.trimmed:
            return False
        ends = self.midrib.points[[1, -2]]
        enough = self.visible.area_px >= WHOLE_VISIBLE_SHARE * self.whole.area_px
        return bool(enough and self.visible.contains(ends).all())


@dataclass(frozen=True)
class Scene:
    image: Rgb
    leaves: list[RenderedLeaf]  # from the lowest to the topmost
    veins: Array  # a VeinClass for each pixel
    growing_points: list[Point]
    depth_mm: Array
    camera: Camera

    @property
    def depth(self) -> Array:
        """As a camera stores it."""
        return np.rint(self.depth_mm / self.camera.depth_unit_mm).astype(np.uint16)
