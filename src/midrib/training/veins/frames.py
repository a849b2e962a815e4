"""The pumpkin paper's way to train: whole frames, and the vein classes alone."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn

from midrib.core.arrays import Array
from midrib.core.veins import VeinClass
from midrib.geometry import affine
from midrib.geometry.windows import frame_to_crop
from midrib.inference.frame_veins import frame_crop
from midrib.io.labels.photo import UNTRACED, LabelledPhoto
from midrib.networks.dreformer.model import DREFormer
from midrib.training import losses, paper_augment
from midrib.training.sources import Batch, stacked


@dataclass(frozen=True)
class FrameBatches:
    photos: list[LabelledPhoto]
    side_px: int
    frames: int
    augment: bool = True

    def __call__(self, rng: Generator) -> dict[str, Array]:
        picks = rng.integers(len(self.photos), size=self.frames)
        return stacked([self._sample(rng, self.photos[pick]) for pick in picks])

    def _sample(self, rng: Generator, photo: LabelledPhoto) -> dict[str, Array]:
        view, pixels = frame_to_crop(photo.size, self.side_px), photo.pixels()
        if self.augment:
            view = paper_augment.moved(rng, self.side_px) @ view
            pixels = paper_augment.blurred_and_saturated(rng, pixels)
        classes = photo.vein_classes()
        layers = np.dstack([classes == kind for kind in (*VeinClass, UNTRACED)]) * np.uint8(255)
        shares = affine.warp_smoothly(layers, view, (self.side_px,) * 2)[..., : len(VeinClass)]
        return {
            "crop": frame_crop(pixels, view, self.side_px),
            # They sum to 0 outside the photo, and where veins were not traced.
            "classes": shares.transpose(2, 0, 1) / np.float32(255),
        }


class FrameObjective(nn.Module):
    """Cross-entropy and Dice in equal parts."""

    def __init__(self, network: DREFormer) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        logits, truth = self.network(batch["crop"]).classes.float(), batch["classes"]
        log_chances, known = logits.log_softmax(1), truth.sum(1, True)
        return {
            "cross_entropy": -0.5 * (truth * log_chances).sum() / known.sum().clamp(min=1),
            "dice": 0.5 * losses.dice(log_chances.exp() * known, truth, (0, 2, 3)).mean(),
        }
