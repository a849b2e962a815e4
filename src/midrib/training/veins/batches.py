"""Augmented leaf crops with their targets, for the vein network."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.core.veins import LANDMARKS, Midrib, VeinClass
from midrib.geometry import affine
from midrib.geometry.windows import CLOSE_UP_ZOOM, leaf_to_crop
from midrib.io.labels.photo import UNTRACED, LabelledLeaf, LabelledPhoto
from midrib.rendering import noise
from midrib.training import augment
from midrib.training.sources import Source, draw, stacked

LEAVES_PER_PHOTO = 4  # decoding a photo costs more than cropping it
MIN_AREA_PX = 120
COTYLEDON_PREFERENCE = 2.0
MAX_CLOSE_UP_ENLARGEMENT = 1.3
# Looser than a label's `whole`, so that the leaves at that limit are not skipped half of the time.
WHOLE_ENOUGH = 0.82
MIN_VEIN_SHARE = 0.002  # of a leaf; with less, its veins were not labelled
BESIDE_MAIN = np.ones((5, 5), np.uint8)


@dataclass(frozen=True)
class VeinBatches:
    sources: list[Source]
    side_px: int
    crops: int = 32
    close_up_chance: float = 0.6  # of a leaf that is large enough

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
        closest = min(CLOSE_UP_ZOOM[1], MAX_CLOSE_UP_ENLARGEMENT / affine.magnification(view))
        vein_share = veins[mask.slices][mask.pixels, :2].mean() * 2 / 255
        has_veins = photo.has_veins and (leaf.midrib is not None or vein_share > MIN_VEIN_SHARE)
        is_large = closest > CLOSE_UP_ZOOM[0]
        close_up = has_veins and is_large and rng.random() < self.close_up_chance
        zoom = rng.triangular(CLOSE_UP_ZOOM[0], closest, closest) if close_up else 1.0
        if close_up:
            traced = Mask(mask.x, mask.y, mask.pixels & (veins[..., 2][mask.slices] > 0))
            view = self._close_up(rng, view, zoom, traced if traced.area_px else mask)
        image = affine.warp_smoothly(pixels, view, size)
        if rng.random() < 0.5:  # how sharp a crop is must not tell a big leaf from a weed
            image = cv2.add(image, _mottle(rng, size), dtype=cv2.CV_8U)
        coverage = affine.warp_mask(mask, view, size)
        layers = affine.warp_smoothly(veins, view, size).transpose(2, 0, 1) / np.float32(255)
        landmarks = np.full((len(LANDMARKS), 2), np.nan)
        if leaf.midrib is not None and not close_up:
            landmarks = affine.apply(view, Midrib(leaf.midrib).at(np.array(LANDMARKS)))
        detected = _as_detected(rng, _with_some_stalk(rng, coverage, landmarks), zoom)
        is_cotyledon = None if leaf.kind is None else leaf.kind is Kind.COTYLEDON
        facts = [None] * 3 if close_up else [is_cotyledon, _is_whole(leaf, mask), leaf.is_trimmed]
        return {
            "crop": np.dstack([augment.relight(rng, image), detected]),
            "veins": layers[:2] * coverage,
            "veins_known": np.maximum(layers[2:] * has_veins, 1 - coverage),
            "close_up": np.array(close_up),
            "landmarks": landmarks.astype(np.float32),
            "facts": np.array(facts, np.float32),
        }

    def _close_up(self, rng: Generator, view: Array, zoom: float, part: Mask) -> Array:
        """Zooms in on a random spot of `part`."""
        row, column = divmod(rng.choice(np.flatnonzero(part.pixels)), part.pixels.shape[1])
        spot = affine.apply(view, np.array([part.x + column, part.y + row]))
        middle = (self.side_px - 1) / 2
        turned = affine.turn(rng.uniform(0, 7)) @ affine.scale(zoom, zoom)
        return np.asarray(affine.shift(middle, middle) @ turned @ affine.shift(*-spot) @ view)

    def _wobble(self, rng: Generator) -> Array:
        middle = (self.side_px - 1) / 2
        zoom = np.exp(rng.normal(0, 0.04, 2)) * rng.choice([-1, 1], 2)
        moved = affine.shift(*middle + rng.normal(0, 0.015 * self.side_px, 2))
        turned = affine.turn(rng.normal(0, 0.1)) @ affine.scale(*zoom)
        return np.asarray(moved @ turned @ affine.shift(-middle, -middle))


def _is_whole(leaf: LabelledLeaf, mask: Mask) -> bool | None:
    """Whether enough is in view to place a cut: base, tip and most of the blade."""
    if leaf.midrib is None or leaf.whole_area_px is None:
        return None
    enough = leaf.area_px >= WHOLE_ENOUGH * leaf.whole_area_px and not leaf.is_trimmed
    return bool(enough and mask.contains(leaf.midrib[[2, -3]]).all())


def _vein_layers(photo: LabelledPhoto) -> Array:
    """Main veins, branch veins and where they were traced, each 0 or 255."""
    classes = photo.vein_classes()
    main, traced = classes == VeinClass.MAIN, classes != UNTRACED
    if not photo.branch_veins:  # they were not labelled, rather than absent
        traced &= cv2.dilate(main.view(np.uint8), BESIDE_MAIN) > 0
    layers = [main, classes == VeinClass.BRANCH, traced]
    return cv2.merge([layer.view(np.uint8) * np.uint8(255) for layer in layers])


def _mottle(rng: Generator, size: tuple[int, int]) -> Array:
    field = noise.clouds(rng, size, rng.uniform(1, 3)) * rng.uniform(1, 7)
    return cv2.merge([field] * 3)


def _with_some_stalk(rng: Generator, coverage: Array, landmarks: Array) -> Array:
    """A detected mask often runs on past the base, so its end must not be taken for the base."""
    if np.isnan(landmarks).any() or rng.random() > 0.4:
        return coverage
    base, inward = landmarks[0], landmarks[1] - landmarks[0]
    ends = np.rint([base, base - inward * rng.uniform(0, 0.45)]).astype(np.int32)
    width = 1 + int(np.linalg.norm(inward) * rng.uniform(0.2, 0.45))
    return cv2.polylines(coverage.copy(), [ends], False, 1, width)


def _as_detected(rng: Generator, coverage: Array, zoom: float) -> Array:
    """A true mask, with the rounded corners and wandering edge of a predicted one."""
    side = len(coverage) * zoom
    soft = noise.blur(coverage, side * rng.uniform(0.008, 0.03))
    level = rng.uniform(0.28, 0.62) + rng.uniform(0, 0.2) * noise.blobs(rng, soft.shape, side / 5)
    return np.asarray((soft > level.clip(0.05, 0.95)) * np.uint8(255))
