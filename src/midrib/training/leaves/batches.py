"""Augmented crops with their targets, for the leaf network."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.geometry import affine
from midrib.networks.bcnet.config import BCNetConfig
from midrib.rendering.noise import log_uniform
from midrib.training import augment
from midrib.training.labels import FIRST_LEAF
from midrib.training.leaves import cells, regions
from midrib.training.sources import Source, draw, stacked

WHOLE_LEAF_SHARE = 0.3  # of the regions also train the whole-leaf head
LEAF_SIZE_PREFERENCE = 0.3  # regions are drawn in proportion to this power of their area


@dataclass(frozen=True)
class LeafBatches:
    sources: list[Source]
    config: BCNetConfig
    images: int = 8
    side_px: int = 320
    regions_per_image: int = 10

    def __call__(self, rng: Generator) -> dict[str, Array]:
        crops: list[dict[str, Any]] = []
        leaves: list[tuple[Any, ...]] = []
        chances: list[float] = []
        while not leaves:
            crops = [self._crop(rng, index, leaves, chances) for index in range(self.images)]
        # A fixed count keeps tensor shapes, and so the kernels chosen for them, the same.
        count, side = self.images * self.regions_per_image, 2 * self.config.roi_cells
        picks = rng.choice(
            len(leaves), count, len(leaves) < count, np.divide(chances, sum(chances))
        )
        masks: list[dict[str, Any]] = []
        wholes: list[dict[str, Any]] = []
        for number, pick in enumerate(picks):
            index, photo, view, owner, box = leaves[pick]
            box = regions.jittered(rng, box)
            region = {"region": np.array([index, *box], np.float32)}
            masks.append(region | regions.bilayer_targets(photo, view, owner, box, side))
            if len(wholes) < count * WHOLE_LEAF_SHARE:
                whole = regions.whole_leaf_targets(photo, view, owner, box, side)
                if whole is not None:
                    wholes.append({"whole": whole, "whole_region": number})
        return stacked(crops) | stacked(masks) | (stacked(wholes) if wholes else {})

    def _crop(
        self, rng: Generator, index: int, leaves: list[tuple[Any, ...]], chances: list[float]
    ) -> dict[str, Array]:
        """One crop. Adds its leaves, and each one's chance to become a region, to the lists."""
        source, photo = draw(rng, self.sources)
        view = augment.random_view(rng, photo.size, log_uniform(rng, *source.zoom), self.side_px)
        size = (self.side_px, self.side_px)
        image = augment.relight(rng, affine.warp_smoothly(photo.pixels(), view, size))
        owners = affine.warp(photo.owners, view, size, interpolation=cv2.INTER_NEAREST)
        boxes, areas = cells.measure(owners)
        present = FIRST_LEAF + np.flatnonzero(areas[FIRST_LEAF:] >= cells.MIN_AREA_PX)
        leaves += [(index, photo, view, owner, boxes[owner]) for owner in present]
        chances += list(areas[present] ** LEAF_SIZE_PREFERENCE / np.sqrt(len(present) + 1))
        return {"image": image} | cells.cell_targets(owners, boxes, areas, self.config.strides)
