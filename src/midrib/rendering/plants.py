"""Plants other than cucurbit seedlings: their leaves, alone, in threes or in rosettes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.geometry.affine import heading
from midrib.rendering import colours, props
from midrib.rendering.blades import Blade
from midrib.rendering.canvas import Canvas, Identity
from midrib.rendering.crumple import crumpled
from midrib.rendering.leaves import Look, Pose, draw_blade, draw_cutout
from midrib.rendering.materials import Cutout

GOLDEN_ANGLE = np.radians(137.5)


@dataclass(frozen=True)
class Species:
    blade: Callable[[Generator], Blade]
    look: Look
    tilt: float  # spread of pitch and roll, radians
    cutouts: list[Cutout] | None = None  # stand in for most of its blades
    crumpling: float = 0.0  # 0 to 1

    def add_leaf(
        self,
        rng: Generator,
        canvas: Canvas,
        pose: Pose,
        identity: Identity | None = Identity(),  # noqa: B008 - frozen
    ) -> None:
        pitch, roll = np.clip(rng.normal(0, self.tilt, 2), -1.2, 1.25)
        pose = replace(pose, pitch=pitch * 0.85, roll=roll)
        look = replace(self.look, sheen=self.look.sheen * rng.uniform(0.3, 1.5))
        if rng.random() < 0.18:  # young, or showing its underside
            look = replace(look, colour=(look.colour + colours.stalk(rng, look.colour)) / 2)
        if self.cutouts and rng.random() < 0.8:
            cutout = self.cutouts[rng.integers(len(self.cutouts))]
            sprite = draw_cutout(rng, cutout, look, pose, canvas.light)
        else:
            sprite = draw_blade(rng, self.blade(rng), look, pose, canvas.light)
        if self.crumpling:
            sprite = crumpled(rng, sprite, self.crumpling)
        canvas.paint(sprite, pose.length_px * rng.uniform(0.03, 0.25), identity)

    def add_shoot(self, rng: Generator, canvas: Canvas, pose: Pose, leaflets: int) -> None:
        """A stalk that ends in one leaf or in three leaflets."""
        length, colour = pose.length_px, colours.stalk(rng, self.look.colour)
        if rng.random() < 0.6:
            root = pose.base - heading(pose.heading + rng.normal(0, 0.4)) * length * rng.uniform(
                0.5, 1.6
            )
            props.stalk(rng, canvas, root, pose.base, length * rng.uniform(0.02, 0.055), colour)
        spread = rng.uniform(1.1, 1.8)
        for side in rng.permutation([0, -1, 1][:leaflets]):
            direction = pose.heading + side * spread + rng.normal(0, 0.15)
            base = pose.base
            if leaflets > 1:
                base = base + heading(direction) * length * rng.uniform(0.02, 0.08 if side else 0.3)
                props.stalk(rng, canvas, pose.base, base, length * 0.03, colour)
            self.add_leaf(rng, canvas, Pose(base, direction, length * rng.uniform(0.85, 1.1)))

    def add_rosette(
        self, rng: Generator, canvas: Canvas, centre: Array, length_px: float, count: int
    ) -> None:
        """Leaves around a centre, the younger ones smaller and on top. Few leaves come in pairs."""
        start, stalk_share = rng.uniform(0, 7), rng.uniform(0.03, 0.7)
        colour, youngest = colours.stalk(rng, self.look.colour), rng.uniform(0.12, 0.6)
        for age in range(count):
            turn = age * GOLDEN_ANGLE if count > 6 else age * np.pi + age // 2 * np.pi / 2
            direction = start + turn + rng.normal(0, 0.15)
            size = np.interp(age, [count * 0.35, count - 0.9], [1, youngest if count > 2 else 1])
            length = length_px * size * rng.uniform(0.85, 1.1)
            base = centre + heading(direction) * length * stalk_share * size
            props.stalk(rng, canvas, centre, base, max(1, length * 0.06), colour)
            self.add_leaf(rng, canvas, Pose(base, direction, length))
