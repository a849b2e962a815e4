"""Stacks sprites from the ground up, keeping colour, shadow, height and truth in step."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array, Point, Points
from midrib.core.camera import Camera
from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.core.veins import Midrib
from midrib.geometry.affine import heading
from midrib.rendering import colours, noise
from midrib.rendering.scene import RenderedLeaf, Scene

MIN_VISIBLE_PX = 12
DEPTH_UNIT_MM = 0.1
MAX_HEIGHT_SHARE = 0.5  # of the camera's distance from the ground


@dataclass(frozen=True)
class Light:
    direction: Array  # unit vector towards the lamp; z points at the camera
    directness: float  # 0 overcast, 1 hard sun
    shadow_softness: float  # blur, as a share of the shadow's length
    contact_shadow: float

    @classmethod
    def random(cls, rng: Generator) -> Light:
        slant, sunny = rng.uniform(0.1, 0.9), rng.random() < 0.35
        return cls(
            np.r_[np.sin(slant) * heading(rng.uniform(0, 7)), np.cos(slant)],
            directness=rng.uniform(0.45, 0.75) if sunny else rng.uniform(0.15, 0.5),
            shadow_softness=rng.uniform(0.02, 0.12) if sunny else rng.uniform(0.3, 1),
            contact_shadow=rng.uniform(0.02, 0.4),
        )


@dataclass(frozen=True)
class Sprite:
    """A lit object. Its maps share one crop, whose top-left pixel is `origin`."""

    origin: Array
    colour: Array
    alpha: Array
    height_px: Array
    veins: Array | None = None
    midrib: Points | None = None  # in the frame's coordinates
    stalk: Array | None = None  # where it is painted, but no part of the leaf


@dataclass(frozen=True)
class Identity:
    kind: Kind = Kind.TRUE_LEAF
    seedling: int | None = None
    trimmed: bool = False
    track: int | None = None  # in a time-lapse


class Canvas:
    def __init__(self, ground: Array, light: Light) -> None:
        self.light = light
        self.colour = ground.astype(np.float32)
        self.shape: tuple[int, int] = ground.shape[:2]
        self.growing_points: list[Point] = []
        self.focal_px = float(max(self.shape))
        self._shadow = np.zeros(self.shape, np.float32)
        self._height_px = np.zeros(self.shape, np.float32)
        self._owner = np.full(self.shape, -1, np.int32)
        self._veins = np.zeros(self.shape, np.uint8)
        self._leaves: list[tuple[Sprite, Identity, float]] = []

    def random_point(self, rng: Generator, margin_px: float = 0) -> Array:
        return rng.uniform(-margin_px, np.array(self.shape[::-1]) + margin_px)

    def paint(self, sprite: Sprite, gap_px: float, leaf: Identity | None = None) -> None:
        """Lays a sprite on top, `gap_px` clear of what it covers. `leaf` makes it labelled."""
        here, there = self._overlap(sprite.origin, sprite.alpha.shape)
        solid = sprite.alpha[there] >= 0.5
        if not solid.any():
            return
        self._cast_shadow(sprite, gap_px)
        alpha = sprite.alpha[there]
        self.colour[here] = colours.mix(self.colour[here], sprite.colour[there], alpha)
        self._shadow[here] *= 1 - alpha
        height = sprite.height_px[there][solid]
        lift = float((self._height_px[here][solid] - height).max()) + 1
        lift = max(lift, gap_px - float(height.min()))
        self._height_px[here][solid] = height + lift
        self._owner[here][solid] = len(self._leaves) if leaf else -1
        self._veins[here][solid] = 0 if sprite.veins is None else sprite.veins[there][solid]
        if sprite.stalk is not None:
            self._owner[here][solid & sprite.stalk[there]] = -1
            sprite = replace(sprite, alpha=sprite.alpha * ~sprite.stalk)
        if leaf:
            self._leaves.append((sprite, leaf, lift))

    def recede(self, blur_px: float, brightness: float) -> None:
        """Makes all that is painted so far look further away."""
        self.colour = noise.blur(self.colour, blur_px) * np.float32(brightness)

    def finish(self, rng: Generator, distance_mm: float) -> Scene:
        """Photographs the stack from `distance_mm` above the ground."""
        height, width = self.shape
        if rng.random() < 0.3:  # the shadow of something out of view
            field = noise.blobs(rng, self.shape, rng.uniform(40, 250))
            edge = 1 / (self.light.shadow_softness + 0.05)
            self._shadow = np.maximum(self._shadow, np.clip(field * edge, 0, 1))
        loss = self.light.directness * np.array([0.85, 0.8, 0.72], np.float32)
        lit = self.colour * (1 - self._shadow[..., None] * loss)
        lit *= (rng.uniform(0.7, 1.0) / np.percentile(lit[::8, ::8].max(2), 97)) ** 0.75  # exposure
        focal_px = max(self.focal_px, float(self._height_px.max()) / MAX_HEIGHT_SHARE)
        mm_per_px = distance_mm / focal_px
        leaves = []
        for index, (sprite, identity, lift) in enumerate(self._leaves):
            here, _ = self._overlap(sprite.origin, sprite.alpha.shape)
            visible = Mask.tight(self._owner[here] == index, here[1].start, here[0].start)
            if visible.area_px >= MIN_VISIBLE_PX:
                ground_mm = distance_mm - lift * mm_per_px
                leaves.append(_truth(sprite, identity, visible, ground_mm, mm_per_px))
        return Scene(
            image=(np.clip(lit, 0, 1) * 255).astype(np.uint8),
            leaves=leaves,
            veins=self._veins,
            growing_points=self.growing_points,
            depth_mm=distance_mm - self._height_px * mm_per_px,
            camera=Camera(focal_px, focal_px, (width - 1) / 2, (height - 1) / 2, DEPTH_UNIT_MM),
        )

    def _cast_shadow(self, sprite: Sprite, gap_px: float) -> None:
        pad = int(gap_px) + 2
        alpha = cv2.copyMakeBorder(sprite.alpha, pad, pad, pad, pad, cv2.BORDER_CONSTANT)
        here, there = self._overlap(sprite.origin - pad, alpha.shape)
        contact = 1 - self.light.contact_shadow * noise.blur(alpha, gap_px * 0.45)
        self.colour[here] *= contact[there][..., None]
        offset = np.rint(-self.light.direction[:2] * gap_px * 1.5).astype(int)
        here, there = self._overlap(sprite.origin - pad + offset, alpha.shape)
        cast = noise.blur(alpha, gap_px * self.light.shadow_softness * 0.5)
        self._shadow[here] = np.maximum(self._shadow[here], cast[there])

    def _overlap(
        self, origin: Array, shape: tuple[int, ...]
    ) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
        """Where a crop meets the frame: as slices of the frame, and of the crop."""
        here, there = [], []
        for start, size, limit in zip(map(int, origin[::-1]), shape, self.shape, strict=True):
            low, high = min(max(start, 0), limit), min(max(start + size, 0), limit)
            here.append(slice(low, high))
            there.append(slice(max(low - start, 0), max(low - start, 0) + high - low))
        return tuple(here), tuple(there)


def _truth(
    sprite: Sprite, identity: Identity, visible: Mask, ground_mm: float, mm_per_px: float
) -> RenderedLeaf:
    midrib, depth_mm = None, None
    if sprite.midrib is not None:
        midrib = Midrib(sprite.midrib)
        at = (sprite.midrib - sprite.origin).astype(np.float32)[None]
        heights = cv2.remap(sprite.height_px, at[..., 0], at[..., 1], cv2.INTER_LINEAR)[0]
        depth_mm = ground_mm - heights * mm_per_px
    whole = Mask.tight(sprite.alpha >= 0.5, *map(int, sprite.origin))
    return RenderedLeaf(visible, whole, midrib, depth_mm, **vars(identity))
