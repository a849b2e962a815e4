"""A time-lapse of rosettes. One seed is one bench, which can be shown on any day."""

import numpy as np
from numpy.random import Generator

from midrib.geometry.affine import heading
from midrib.rendering import blades, colours, ground, props
from midrib.rendering.canvas import Canvas, Identity
from midrib.rendering.leaves import Look, Pose
from midrib.rendering.materials import Materials
from midrib.rendering.plants import GOLDEN_ANGLE, Species

DAYS = 10.0
POTS = 3, 2  # across and down
LEAVES, FIRST_LEAVES = 7, 3  # of a plant: in the end, and on the first day
BUD_SIZE, GROWTH_DAYS = 0.3, 4.0  # a leaf starts at this share of its length, and tends to all
SWAY = 0.13  # radians, to each side in the course of a day
NUDGE = 0.2  # of a leaf's length: each pot is moved once


def bench(
    rng: Generator, shape: tuple[int, int], materials: Materials, day: float = DAYS
) -> Canvas:
    canvas, pitch = ground.bare_ground(rng, shape, materials), np.divide(shape[::-1], POTS)
    look = Look.random(rng, materials, smooth=rng.random() < 0.6)
    species = Species(blades.Pinnate.random(rng, (1.2, 1.9)), look, 0.2)
    colour, full_px = colours.stalk(rng, look.colour), 0.33 * pitch.min()
    for plant, cell in enumerate(np.ndindex(*POTS)):
        own = rng.spawn(1)[0]
        nudge = own.normal(0, NUDGE * full_px / 2, 2) * (day > own.uniform(0, DAYS))
        centre, start = (
            (np.add(cell, 0.5) + own.normal(0, 0.03, 2)) * pitch + nudge,
            own.uniform(0, 7),
        )
        interval = own.uniform(0.9, 1.3) * DAYS / (LEAVES - FIRST_LEAVES + 1)
        for number, leaf in enumerate(own.spawn(LEAVES)):
            if (age := day - (number + 1 - FIRST_LEAVES) * interval) < 0:
                break
            size = 1 - (1 - BUD_SIZE) * np.exp(-age / GROWTH_DAYS)
            sway = SWAY * np.sin(2 * np.pi * day + leaf.uniform(0, 7))
            direction = start + number * GOLDEN_ANGLE + leaf.normal(0, 0.1) + sway
            length = full_px * size * leaf.uniform(0.85, 1.15)
            base = centre + heading(direction) * length * size * 0.55
            props.stalk(leaf, canvas, centre, base, max(1, length * 0.06), colour)
            identity = Identity(track=plant * LEAVES + number + 1)
            species.add_leaf(leaf, canvas, Pose(base, direction, length), identity)
    return canvas
