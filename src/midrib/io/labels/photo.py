"""A labelled photo, whatever format it came from. Coordinates are the upright photo's."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from midrib.core.arrays import Array, Points, Rgb
from midrib.core.leaf import Grade, Kind
from midrib.core.mask import Mask
from midrib.core.veins import VeinClass
from midrib.io import rle
from midrib.io.photos import read_frame
from midrib.io.rle import Segmentation

UNTRACED = 255  # in a map of vein classes


@dataclass(frozen=True)
class LabelledLeaf:
    """What the labels don't say is None."""

    segmentation: Segmentation
    area_px: float
    kind: Kind | None = None
    whole_segmentation: Segmentation | None = None
    whole_area_px: float | None = None
    midrib: Points | None = None  # from base to tip
    is_trimmed: bool | None = None
    is_whole: bool | None = None
    grade: Grade | None = None
    score: float | None = None  # of a prediction


@dataclass(frozen=True, eq=False)
class LabelledPhoto:
    path: Path
    size: tuple[int, int]  # width, height
    leaves: list[LabelledLeaf]  # from the lowest to the topmost, where that is known
    ignored: tuple[Segmentation, ...] = ()
    complete: bool = True  # False: foliage without a label may still be a leaf
    main_veins: tuple[Segmentation, ...] = ()
    branch_veins: tuple[Segmentation, ...] = ()
    untraced: tuple[Segmentation, ...] = ()  # where veins were not labelled
    name: str = ""  # unique in its set
    attributes: dict[str, Any] = field(default_factory=dict)  # such as the date, tray or stage

    def pixels(self) -> Rgb:
        return read_frame(self.path).pixels

    def mask(self, segmentation: Segmentation) -> Mask:
        return rle.decode(segmentation, *self.size)

    @property
    def has_veins(self) -> bool:
        return bool(self.main_veins or self.branch_veins)

    def vein_classes(self) -> Array:
        """A `VeinClass` or `UNTRACED` for each pixel."""
        classes = np.zeros(self.size[::-1], np.uint8)
        for value, regions in (
            (VeinClass.BRANCH, self.branch_veins),
            (VeinClass.MAIN, self.main_veins),
            (UNTRACED, self.untraced),
        ):
            if regions:
                mask = self.mask(rle.union(regions, *self.size))
                classes[mask.slices][mask.pixels] = value
        return classes
