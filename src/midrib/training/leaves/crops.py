"""Augmented crops of labelled photos, with the detector's targets."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine
from midrib.io.labels.photo import LabelledPhoto
from midrib.rendering.noise import log_uniform
from midrib.training import augment
from midrib.training.leaves import cells
from midrib.training.leaves.owners import FIRST_LEAF, owners_of
from midrib.training.sources import Source, draw


@dataclass(frozen=True)
class Crop:
    photo: LabelledPhoto
    view: Array  # maps the photo to the crop
    arrays: dict[str, Array]  # the network's input and the cells' targets
    owners: Array  # of the leaves in view
    boxes: Array
    areas: Array


@dataclass(frozen=True)
class Crops:
    sources: list[Source]
    strides: list[int]
    side_px: int = 320
    view: Callable[[Generator, tuple[int, int], float, int], Array] = augment.random_view
    recolour: Callable[[Generator, Rgb], Rgb] = augment.relight

    def __call__(self, rng: Generator, count: int) -> list[Crop]:
        return [self._crop(rng) for _ in range(count)]

    def _crop(self, rng: Generator) -> Crop:
        source, photo = draw(rng, self.sources)
        view = self.view(rng, photo.size, log_uniform(rng, *source.zoom), self.side_px)
        size = (self.side_px, self.side_px)
        image = self.recolour(rng, affine.warp_smoothly(photo.pixels(), view, size))
        owners = affine.warp(owners_of(photo), view, size, interpolation=cv2.INTER_NEAREST)
        boxes, areas = cells.measure(owners)
        present = FIRST_LEAF + np.flatnonzero(areas[FIRST_LEAF:] >= cells.MIN_AREA_PX)
        arrays = {"image": image} | cells.cell_targets(owners, boxes, areas, self.strides)
        return Crop(photo, view, arrays, present, boxes[present], areas[present])
