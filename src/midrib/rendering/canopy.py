"""Canopies from sparse to closed: cucumber and its kin, or some other crop."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from midrib.rendering import colours, ground, noise, props
from midrib.rendering.blades import Palmate, Pinnate
from midrib.rendering.canvas import Canvas
from midrib.rendering.leaves import Look, Pose
from midrib.rendering.materials import Materials
from midrib.rendering.plants import Species

MAX_LEAVES = 220


def cucumber_canopy(rng: Generator, shape: tuple[int, int], materials: Materials) -> Canvas:
    cutouts = None
    if materials.cutouts and rng.random() < 0.55:
        cutouts = materials.cutouts[rng.integers(len(materials.cutouts))]
    look = Look.random(rng, materials)
    species = Species(
        Palmate.random(rng), look, rng.uniform(0.25, 0.65), cutouts, rng.random() ** 0.4
    )
    length_px = min(shape) * noise.log_uniform(rng, 0.075, 0.48)
    return _grow(rng, ground.bare_ground(rng, shape, materials), species, length_px, 1, 1.1)


def broadleaf_canopy(rng: Generator, shape: tuple[int, int], materials: Materials) -> Canvas:
    blade = Pinnate.random(rng, (1.0, 1.8) if rng.random() < 0.75 else (1.8, 4.5))
    look, tilt = Look.random(rng, materials), rng.uniform(0.25, 0.7)
    species = Species(blade, look, tilt, crumpling=rng.uniform(0, 0.9))
    length_px = min(shape) * noise.log_uniform(rng, 0.1, 0.38)
    canvas = ground.bare_ground(rng, shape, materials)
    return _grow(rng, canvas, species, length_px, rng.choice([1, 3]), 0.55 / blade.slenderness)


def _grow(
    rng: Generator,
    canvas: Canvas,
    species: Species,
    length_px: float,
    leaflets: int,
    fullness: float,  # a blade's area over its squared length
) -> Canvas:
    ground.add_litter(rng, canvas)
    if rng.random() < 0.45:
        _add_undergrowth(rng, canvas, species, length_px)
    layers_of_cover = noise.log_uniform(rng, 0.5, 2.8)
    area = (canvas.shape[0] + length_px) * (canvas.shape[1] + length_px)
    shoots = int(min(layers_of_cover * area / (fullness * length_px**2), MAX_LEAVES) / leaflets) + 1
    hanging, disorder = rng.uniform(0, 7), rng.choice([0.6, 9, 9])
    size_spread, clutter = rng.uniform(0.12, 0.4), rng.uniform(0, 0.35)
    for index in range(shoots):
        if index in (shoots // 3, 2 * shoots // 3):
            canvas.recede(rng.uniform(0, 0.9), rng.uniform(0.75, 1))
        length = length_px * np.exp(np.clip(rng.normal(0, size_spread), -1, 0.5))
        pose = Pose(canvas.random_point(rng, length / 2), rng.normal(hanging, disorder), length)
        species.add_shoot(rng, canvas, pose, leaflets)
        if rng.random() < clutter:
            _add_clutter(rng, canvas, species, length_px)
    return canvas


def _add_undergrowth(rng: Generator, canvas: Canvas, species: Species, length_px: float) -> None:
    """Foliage too dark and blurred to be told apart, and so unlabelled."""
    patch = Canvas(canvas.colour[:110, :110], canvas.light)
    plain = replace(species, cutouts=None, crumpling=0)
    for _ in range(30):
        pose = Pose(patch.random_point(rng), rng.uniform(0, 7), rng.uniform(12, 32))
        plain.add_leaf(rng, patch, pose, None)
    canvas.colour = noise.cut_from(rng, patch.colour, canvas.shape, max(1.0, length_px / 45))
    canvas.recede(length_px * rng.uniform(0.035, 0.07), rng.uniform(0.2, 0.7))
    for _ in range(rng.integers(0, 12)):
        props.wire(rng, canvas, colours.stalk(rng, species.look.colour) * 0.6, length_px * 0.06)


def _add_clutter(rng: Generator, canvas: Canvas, species: Species, length_px: float) -> None:
    at, choice = canvas.random_point(rng), rng.random()
    if choice < 0.08:  # a melon, a gourd or a hand
        colour = colours.pick(rng, (15, 125), (0.2, 0.7), (0.3, 0.85))
        props.lump(rng, canvas, at, length_px * rng.uniform(0.3, 0.7), colour)
    elif choice < 0.3:
        props.fruit(rng, canvas, at, length_px * rng.uniform(0.5, 1.6))
    elif choice < 0.5:
        props.flower(rng, canvas, at, length_px * rng.uniform(0.1, 0.3))
    elif choice < 0.6:
        colour = colours.pick(rng, (-10, 90), (0.3, 0.9), (0.5, 0.9))
        props.lump(rng, canvas, at, length_px * rng.uniform(0.08, 0.35), colour)
    elif choice < 0.68:
        props.tendril(rng, canvas, at, length_px, colours.stalk(rng, species.look.colour))
    elif choice < 0.92:
        end = at + rng.normal(0, length_px, 2)
        width = max(1.2, length_px * rng.uniform(0.015, 0.07))
        props.stalk(rng, canvas, at, end, width, colours.stalk(rng, species.look.colour))
    else:
        props.wire(rng, canvas, colours.plastic(rng), 4)
