"""Samples and the loss for the completion network.

It learns from a leaf model's own masks, as their rounded cusps mislead one taught on exact ones.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn

from midrib.core.arrays import Array, Rgb
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.inference.surroundings import SIDE_PX, Surroundings
from midrib.networks.completion import Completion
from midrib.training import augment, losses
from midrib.training.sources import Batch, stacked

MIN_PURITY, MIN_FOUND_SHARE = 0.5, 0.4  # of a found mask, and of the visible part, for a match
UNHIDDEN_SHARE, UNHIDDEN_CHANCE = 0.95, 0.45  # such leaves are many and easy, so some are dropped
RELIGHT_CHANCE = 0.6
FRESH_SHARE, MEMORY_SAMPLES = 1 / 4, 30_000

Sample = dict[str, Array]
Truth = tuple[Rgb, list[tuple[Mask, Mask]]]  # a photo, and each leaf's visible and whole mask


@dataclass(frozen=True)
class Stacks:
    scene: Callable[[Generator], Truth]
    find: Callable[[Rgb], list[Mask]]
    count: int = 48
    memory: deque[Sample] = field(default_factory=lambda: deque(maxlen=MEMORY_SAMPLES))
    waiting: list[Sample] = field(default_factory=list)

    def __call__(self, rng: Generator) -> Sample:
        """Making a sample costs more than learning from it, so most are old ones, flipped."""
        old = min(int(self.count * (1 - FRESH_SHARE)), len(self.memory) // self.count)
        picks = rng.integers(len(self.memory) or 1, size=old)
        seen = [_flipped(rng, self.memory[index]) for index in picks]
        while len(self.waiting) < self.count:
            self.waiting.extend(self._samples(rng))
        fresh = [self.waiting.pop(rng.integers(len(self.waiting))) for _ in range(self.count - old)]
        self.memory.extend(fresh)
        return stacked(fresh + seen)

    def _samples(self, rng: Generator) -> Iterator[Sample]:
        photo, leaves = self.scene(rng)
        photo = augment.relight(rng, photo) if rng.random() < RELIGHT_CHANCE else photo
        around = Surroundings.of(photo, self.find(photo))
        for id, found in enumerate(around.masks if leaves else [], 1):
            visible, whole = max(leaves, key=lambda leaf: found.overlap_px(leaf[0]))
            needed_px = max(MIN_PURITY * found.area_px, MIN_FOUND_SHARE * visible.area_px)
            is_unhidden = visible.area_px > UNHIDDEN_SHARE * whole.area_px
            is_dropped = is_unhidden and rng.random() > UNHIDDEN_CHANCE
            if found.overlap_px(visible) >= needed_px and not is_dropped:
                view, crop = around.crop(id)
                yield {"crop": crop, "truth": _truth(found, visible, whole, view)}


def _truth(found: Mask, visible: Mask, whole: Mask, view: Array) -> Array:
    """What the found mask lacks, but for its rim; and the whole leaf."""
    own = found.within(*whole.box)
    rim = cv2.dilate(own.view(np.uint8), np.ones((7, 7))).view(bool) & visible.within(*whole.box)
    masks = Mask(whole.x, whole.y, whole.pixels & ~own & ~rim), whole
    shares = [affine.warp_mask(mask, view, (SIDE_PX, SIDE_PX)) for mask in masks]
    return np.rint(255 * np.dstack(shares)).astype(np.uint8)


def _flipped(rng: Generator, sample: Sample) -> Sample:
    down, across = rng.choice([-1, 1], 2)
    return {name: layers[::down, ::across] for name, layers in sample.items()}


class CompletionObjective(nn.Module):
    def __init__(self, network: Completion) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        logits = self.network(batch["crop"]).float()
        truth = batch["truth"].permute(0, 3, 1, 2) / 255
        visible = batch["crop"][..., 3].sum((1, 2)) / 255
        guessed, true = (area[:, 0].sum((1, 2)) + visible for area in (logits.sigmoid(), truth))
        return {
            "cross_entropy": 15 * losses.cross_entropy(logits, truth).mean(),
            "area": 3 * (guessed / true).log().abs().mean(),
        }
