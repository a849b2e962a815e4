"""Crops, and regions in them, for the leaf network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.networks.bcnet.config import BCNetConfig
from midrib.training.leaves import regions
from midrib.training.leaves.crops import Crop
from midrib.training.sources import stacked

LEAF_SIZE_PREFERENCE = 0.3  # regions are drawn in proportion to this power of their area


@dataclass(frozen=True)
class LeafBatches:
    crops: Callable[[Generator, int], list[Crop]]
    config: BCNetConfig
    images: int = 8
    regions_per_image: int = 10

    def __call__(self, rng: Generator) -> dict[str, Array]:
        leaves: list[tuple[int, int]] = []
        while not leaves:
            crops = self.crops(rng, self.images)
            leaves = [(i, leaf) for i, crop in enumerate(crops) for leaf in range(len(crop.owners))]
        chances = np.concatenate(
            [crop.areas**LEAF_SIZE_PREFERENCE / np.sqrt(len(crop.areas) + 1) for crop in crops]
        )
        # A fixed count keeps tensor shapes, and so the kernels chosen for them, the same.
        count, side = self.images * self.regions_per_image, 2 * self.config.roi_cells
        picks = rng.choice(len(leaves), count, len(leaves) < count, chances / chances.sum())
        masks: list[dict[str, Any]] = []
        for pick in picks:
            index, leaf = leaves[pick]
            crop, box = crops[index], regions.jittered(rng, crops[index].boxes[leaf])
            seen = crop.photo, crop.view, int(crop.owners[leaf]), box, side
            region = {"region": np.array([index, *box], np.float32)}
            masks.append(region | regions.bilayer_targets(*seen))
        images = stacked([crop.arrays for crop in crops])
        return images | stacked(masks)
