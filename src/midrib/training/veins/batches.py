"""Augmented leaf crops with their targets, for the vein network."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from midrib.core.arrays import Array
from midrib.core.leaf import Kind
from midrib.core.veins import LANDMARKS, Midrib, VeinClass
from midrib.geometry import affine
from midrib.geometry.windows import leaf_to_crop
from midrib.rendering import noise
from midrib.training import augment
from midrib.training.labels import LabelledLeaf, LabelledPhoto
from midrib.training.sources import Source, draw, stacked

LEAVES_PER_PHOTO = 4  # decoding a photo costs more than cropping it
MIN_AREA_PX = 120
COTYLEDON_PREFERENCE = 2.0


@dataclass(frozen=True)
class VeinBatches:
    sources: list[Source]
    side_px: int
    crops: int = 32

    def __call__(self, rng: Generator) -> dict[str, Array]:
        samples: list[dict[str, Array]] = []
        while len(samples) < self.crops:
            _, photo = draw(rng, self.sources)
            leaves = [leaf for leaf in photo.leaves if leaf.area_px >= MIN_AREA_PX]
            if not leaves:
                continue
            chances = np.sqrt([leaf.area_px for leaf in leaves])
            chances[[leaf.kind is Kind.COTYLEDON for leaf in leaves]] *= COTYLEDON_PREFERENCE
            pixels, veins = photo.pixels(), _vein_layers(photo)
            for pick in rng.choice(len(leaves), LEAVES_PER_PHOTO, p=chances / chances.sum()):
                samples.append(self._sample(rng, photo, leaves[pick], pixels, veins))
        return stacked(samples[: self.crops])

    def _sample(
        self, rng: Generator, photo: LabelledPhoto, leaf: LabelledLeaf, pixels: Array, veins: Array
    ) -> dict[str, Array]:
        mask, size = photo.mask(leaf.segmentation), (self.side_px, self.side_px)
        view = self._wobble(rng) @ leaf_to_crop(mask, self.side_px)
        image = affine.warp_smoothly(pixels, view, size)
        if rng.random() < 0.5:  # how sharp a crop is must not tell a big leaf from a weed
            image = cv2.add(image, _mottle(rng, size), dtype=cv2.CV_8U)
        coverage = affine.warp_mask(mask, view, size)
        layers = affine.warp_smoothly(veins, view, size).transpose(2, 0, 1) / np.float32(255)
        landmarks = np.full((len(LANDMARKS), 2), np.nan)
        if leaf.midrib is not None:
            landmarks = affine.apply(view, Midrib(leaf.midrib).at(np.array(LANDMARKS)))
        is_cotyledon = None if leaf.kind is None else leaf.kind is Kind.COTYLEDON
        return {
            "crop": np.dstack([augment.relight(rng, image), _as_detected(rng, coverage)]),
            "veins": layers[:2] * coverage,
            "veins_known": np.maximum(layers[2:], 1 - coverage),
            "landmarks": landmarks.astype(np.float32),
            "facts": np.array([is_cotyledon, leaf.is_whole, leaf.is_trimmed], np.float32),
        }

    def _wobble(self, rng: Generator) -> Array:
        middle = (self.side_px - 1) / 2
        zoom = np.exp(rng.normal(0, 0.04, 2)) * rng.choice([-1, 1], 2)
        moved = affine.shift(*middle + rng.normal(0, 0.015 * self.side_px, 2))
        turned = affine.turn(rng.normal(0, 0.1)) @ affine.scale(*zoom)
        return np.asarray(moved @ turned @ affine.shift(-middle, -middle))


def _vein_layers(photo: LabelledPhoto) -> Array:
    """Main veins, branch veins and where they were traced, each 0 or 255."""
    if photo.veins is None:
        return np.zeros((*photo.size[::-1], 3), np.uint8)
    classes = np.asarray(Image.open(photo.veins))
    traced = np.ones(classes.shape, bool)
    if photo.veins_traced:
        traced = np.asarray(Image.open(photo.veins_traced)) > 0
    layers = [classes == VeinClass.MAIN, classes == VeinClass.BRANCH, traced]
    return cv2.merge([layer.view(np.uint8) * np.uint8(255) for layer in layers])


def _mottle(rng: Generator, size: tuple[int, int]) -> Array:
    field = noise.clouds(rng, size, rng.uniform(1, 3)) * rng.uniform(1, 7)
    return cv2.merge([field] * 3)


def _as_detected(rng: Generator, coverage: Array) -> Array:
    """A true mask, with the rounded corners and wandering edge of a predicted one."""
    side = len(coverage)
    soft = noise.blur(coverage, side * rng.uniform(0.008, 0.03))
    level = rng.uniform(0.35, 0.65) + rng.uniform(0, 0.2) * noise.blobs(rng, soft.shape, side / 5)
    return np.asarray((soft > level.clip(0.05, 0.95)) * np.uint8(255))
