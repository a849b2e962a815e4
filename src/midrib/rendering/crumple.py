"""Folds and ripples a flat leaf, as drooping and a slanting view do."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array, Points
from midrib.geometry.affine import heading
from midrib.rendering.canvas import Sprite


@dataclass(frozen=True)
class Crease:
    """Foreshortens all that lies beyond a line, and ripples the leaf along that line."""

    point: Array
    normal: Array
    squash: float
    ripple_px: float
    wavelength_px: float

    @classmethod
    def random(cls, rng: Generator, centre: Array, size_px: float, amount: float) -> Crease:
        normal = heading(rng.uniform(0, 7)).astype(np.float32)
        return cls(
            (centre + normal * size_px * rng.uniform(-0.05, 0.3)).astype(np.float32),
            normal,
            1 - amount * rng.uniform(0, 0.75),
            size_px * amount * rng.uniform(0, 0.045),
            size_px * rng.uniform(0.35, 1.2),
        )

    def beyond(self, points: Points) -> Array:
        return np.asarray((points - self.point) @ self.normal - self._ripple(points))

    def apply(self, points: Points) -> Points:
        depth = np.maximum((points - self.point) @ self.normal, 0)
        return self._pushed(points, self._ripple(points) - depth * (1 - self.squash))

    def undo(self, points: Points) -> Points:
        depth = np.maximum(self.beyond(points), 0)
        return self._pushed(points, depth * (1 / self.squash - 1) - self._ripple(points))

    def _ripple(self, points: Points) -> Array:
        along = points @ (self.normal[::-1] * np.array([1, -1], np.float32))
        return np.asarray(self.ripple_px * np.sin(along * (2 * np.pi / self.wavelength_px)))

    def _pushed(self, points: Points, distances: Array) -> Points:
        return np.asarray(points + distances[..., None] * self.normal)


def crumpled(rng: Generator, sprite: Sprite, amount: float) -> Sprite:
    """`amount` runs from 0 to 1. Each facet catches its own share of light."""
    shape, size = np.array(sprite.alpha.shape), float(np.sqrt(sprite.alpha.sum()))
    creases = [Crease.random(rng, shape[::-1] / 2, size, amount) for _ in range(2)]
    margin = int(sum(crease.ripple_px for crease in creases)) + 1
    points = np.dstack([*np.indices(shape + 2 * margin)[::-1]]).astype(np.float32) - margin
    light = np.ones(points.shape[:2], np.float32)
    for crease in reversed(creases):
        turned = np.clip(crease.beyond(points) / (1 + size * rng.uniform(0, 0.12)), 0, 1)
        light *= np.exp(rng.normal(-0.1, 0.5) * (1 - crease.squash) * turned)
        points = crease.undo(points)

    def moved(layer: Array, interpolation: int = cv2.INTER_LINEAR) -> Array:
        return cv2.remap(layer, points[..., 0], points[..., 1], interpolation)

    midrib = sprite.midrib
    if midrib is not None:
        midrib = creases[1].apply(creases[0].apply(midrib - sprite.origin)) + sprite.origin
    return Sprite(
        sprite.origin - margin,
        moved(sprite.colour) * light[..., None],
        moved(sprite.alpha),
        moved(sprite.height_px),
        None if sprite.veins is None else moved(sprite.veins, cv2.INTER_NEAREST),
        midrib,
    )
