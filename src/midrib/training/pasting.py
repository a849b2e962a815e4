"""Whole leaves, cut from photos and pasted over one another in a known order."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array, Rgb
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.geometry.masks import centroid
from midrib.rendering import colours, noise

OVERLAPPING = 0.12, 0.55  # between two centres, over the sum of the girths
MAX_GIRTH_PX = 150  # a girth is the root of an area
SHADOW_CHANCE, DYE_CHANCE, ODD_CHANCE = 0.5, 0.35, 0.1


@dataclass(frozen=True)
class Clipping:
    """A whole leaf, as RGBA."""

    pixels: Array
    to_unit: Array  # maps it to an area of 1, around the origin
    colour: Array  # its mean

    @classmethod
    def of(cls, photo: Rgb, mask: Mask) -> Clipping:
        girth = np.sqrt(mask.area_px)
        zoom = min(1.0, MAX_GIRTH_PX / girth)
        view = affine.shift(2, 2) @ affine.scale(zoom, zoom) @ affine.shift(-mask.x, -mask.y)
        width, height = (int(side * zoom) + 5 for side in mask.box[2:])
        alpha = (255 * affine.warp_mask(mask, view, (width, height))).astype(np.uint8)
        pixels = np.dstack([affine.warp_smoothly(photo, view, (width, height)), alpha])
        to_unit = affine.scale(1 / girth, 1 / girth) @ affine.shift(*-centroid(mask))
        return cls(pixels, to_unit @ affine.inverse(view), photo[mask.slices][mask.pixels].mean(0))


class Pile:
    """A photo in the making. `ids` holds 0, or the number from 1 of the leaf that shows."""

    def __init__(self, rng: Generator, species: list[Clipping], ground: Rgb) -> None:
        self.image, self.ids = ground, np.zeros(ground.shape[:2], np.uint8)
        self.wholes: list[Mask] = []
        self._rng, self._species = rng, species
        self._trimmed = rng.random() < 0.5
        self._variety = rng.uniform(0, 0.25)
        self._dye = 255 * colours.foliage(rng) if rng.random() < DYE_CHANCE else None
        self._darkness = rng.uniform(0.1, 0.55) * (rng.random() < SHADOW_CHANCE)
        self._fall, self._softness = rng.normal(0, 0.05, 2), rng.uniform(0.01, 0.1)

    def beside(self, centre: Array, girths_px: float, gaps: tuple[float, float]) -> Array:
        way = affine.heading(self._rng.uniform(0, 2 * np.pi))
        return np.asarray(centre + way * girths_px * self._rng.uniform(*gaps))

    def lay(self, centre: Array, girth_px: float) -> None:
        rng = self._rng
        leaf, stretch = self._species[rng.integers(len(self._species))], np.exp(rng.normal(0, 0.06))
        zoom = affine.scale(girth_px * stretch * rng.choice([-1, 1]), girth_px / stretch)
        turns = rng.uniform(0, 2 * np.pi, 2)
        view = affine.shift(*centre) @ affine.turn(turns[0]) @ zoom @ affine.turn(turns[1])
        view = view @ leaf.to_unit
        height, width = leaf.pixels.shape[:2]
        corners = affine.apply(view, np.array([[0, 0], [width, 0], [0, height], [width, height]]))
        left, top = np.maximum(corners.min(0), 0).astype(int).tolist()
        right, bottom = np.minimum(corners.max(0), self.ids.shape[::-1]).astype(int).tolist()
        if left >= right or top >= bottom:
            self.wholes.append(Mask.tight(np.zeros((0, 0), bool)))
            return
        size, place = (right - left, bottom - top), np.s_[top:bottom, left:right]
        moved = affine.warp_smoothly(leaf.pixels, affine.shift(-left, -top) @ view, size)
        alpha: Array = moved[..., 3] / np.float32(255)
        if self._trimmed:  # a rim of the old background would give the pasting away
            alpha = cv2.erode(alpha, np.ones((2, 2)))
        below = self._shaded(self.image[place], alpha, girth_px)
        dyed = cv2.transform(moved, np.c_[self._dyeing(leaf), np.zeros(3)])
        self.image[place] = cv2.blendLinear(dyed, below, alpha, 1 - alpha)
        self.wholes.append(Mask(left, top, alpha > 0.5))
        self.ids[place][alpha > 0.5] = len(self.wholes)

    def leaves(self) -> list[tuple[Mask, Mask]]:
        """The visible and the whole mask of each leaf that shows."""
        pairs = (
            (Mask.tight(self.ids[whole.slices] == id, whole.x, whole.y), whole)
            for id, whole in enumerate(self.wholes, 1)
        )
        return [pair for pair in pairs if pair[0].area_px]

    def _dyeing(self, leaf: Clipping) -> Array:
        """The map of colours that gives it another mean, and keeps its markings."""
        rng, wanted = self._rng, leaf.colour if self._dye is None else self._dye
        if rng.random() < ODD_CHANCE:  # yellowed, dry or reddened
            wanted = 255 * colours.pick(rng, (-10, 70), (0.15, 0.75), (0.35, 0.85))
        change = self._variety * (rng.normal() + rng.normal(0, 0.4, 3))
        wanted, total = wanted * np.exp(change), leaf.colour.sum()
        gain = wanted.sum() / total
        return np.asarray(gain * np.eye(3) + (wanted - gain * leaf.colour)[:, None] / total)

    def _shaded(self, below: Rgb, alpha: Array, girth_px: float) -> Rgb:
        if not self._darkness:
            return below
        fallen = affine.warp(alpha, affine.shift(*self._fall * girth_px), alpha.shape[::-1])
        light = 1 - self._darkness * noise.blur(fallen, self._softness * girth_px)
        return np.asarray(below * light[..., None], np.uint8)


def ground_for(rng: Generator, photos: list[Rgb], side_px: int) -> Rgb:
    """A piece of a photo, or a plain sheet as in a scanner or a studio."""
    shape = side_px, side_px
    if rng.random() < 0.7:
        piece = photos[rng.integers(len(photos))]
        return noise.cut_from(rng, piece, shape, rng.uniform(0.7, 1.3))
    tint = rng.choice([rng.uniform(0, 50), rng.uniform(50, 210), rng.uniform(210, 270)])
    colour = tint * np.exp(rng.normal(0, rng.choice([0.02, 0.25]), 3))
    return np.full((*shape, 3), colour.clip(0, 255), np.uint8)
