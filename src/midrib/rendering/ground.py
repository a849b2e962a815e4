"""What plants stand on: soil, film, benches, pots and plug trays."""

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.geometry import affine
from midrib.rendering import colours, noise, props
from midrib.rendering.canvas import Canvas, Light
from midrib.rendering.materials import Materials
from midrib.rendering.shading import shade


def bare_ground(rng: Generator, shape: tuple[int, int], materials: Materials) -> Canvas:
    light = Light.random(rng)
    choice = rng.random()
    if materials.backgrounds and choice < 0.3:
        photo = materials.backgrounds[rng.integers(len(materials.backgrounds))]
        piece = noise.cut_from(rng, photo, shape, rng.uniform(0.5, 1.0))
        return Canvas(piece * colours.vary(rng, np.full(3, 0.8), 0.25) / 230, light)
    return Canvas(_soil(rng, shape, light) if choice < 0.7 else _sheet(rng, shape, light), light)


def add_containers(rng: Generator, canvas: Canvas, to_grid: Array) -> None:
    """Covers the ground with pots or a tray. `to_grid` sends their centres to whole numbers."""
    rows, columns = np.mgrid[: canvas.shape[0], : canvas.shape[1]].astype(np.float32)
    u, v = (
        np.abs((a * columns + b * rows + c + 0.5) % 1 - 0.5) * 2 for a, b, c in to_grid[:2].tolist()
    )
    power = int(rng.choice([2, 4, 12]))
    radius = (u**power + v**power) ** (1 / power)
    cell_px = 1 / affine.magnification(to_grid)
    inner, outer = rng.uniform(0.72, 0.88), rng.uniform(0.93, 0.99) if rng.random() < 0.5 else 2
    profile = np.interp(radius, [inner - 0.08, inner, inner + 0.04, outer], [0, 0.04, 0.05, 0.04])
    height = noise.blur((profile * cell_px).astype(np.float32), 1)
    colour = colours.plastic(rng) * (1 + 0.05 * noise.clouds(rng, canvas.shape, 4))[..., None]
    walls = shade(colour, height, canvas.light, rng.uniform(0.05, 0.5), 20)
    soil = (
        _soil(rng, canvas.shape, canvas.light) * (1 - 0.5 * np.minimum(radius, 1) ** 6)[..., None]
    )
    pots = colours.mix(soil, walls, np.clip((radius - inner + 0.07) * cell_px / 2, 0, 1))
    canvas.colour = colours.mix(canvas.colour, pots, np.clip((outer - radius) * cell_px / 2, 0, 1))


def add_litter(rng: Generator, canvas: Canvas) -> None:
    """Stones, straw, tubes and labels."""
    for _ in range(rng.integers(0, 10)):
        colour = colours.earth(rng) * 1.4 if rng.random() < 0.7 else colours.plastic(rng)
        props.lump(rng, canvas, canvas.random_point(rng), noise.log_uniform(rng, 3, 22), colour)
    for _ in range(rng.integers(0, 4)):
        props.wire(rng, canvas, colours.plastic(rng), 25)
    for _ in range(rng.integers(0, 3)):
        box = canvas.random_point(rng).tolist(), rng.uniform(8, 90, 2).tolist(), rng.uniform(0, 90)
        props.solid(rng, canvas, cv2.boxPoints(box), colours.plastic(rng))


def _soil(rng: Generator, shape: tuple[int, int], light: Light) -> Array:
    crumb_px = noise.log_uniform(rng, 1.5, 5)
    height = noise.clouds(rng, shape, crumb_px) * crumb_px * rng.uniform(0.5, 2)
    height += noise.cells(rng, shape, crumb_px * 7) * crumb_px * rng.uniform(0, 1.2)
    tone = np.exp(rng.uniform(0.08, 0.3) * noise.clouds(rng, shape, crumb_px))
    perlite = noise.blobs(rng, shape, rng.uniform(3, 8)) - rng.uniform(2.1, 3.6)
    albedo = colours.earth(rng) * tone[..., None]
    albedo = colours.mix(
        albedo, np.array([0.85, 0.82, 0.76], np.float32), np.clip(perlite * 4, 0, 1)
    )
    return shade(albedo, height, light, rng.uniform(0, 0.1))


def _sheet(rng: Generator, shape: tuple[int, int], light: Light) -> Array:
    """Wrinkled film, or a bench with slats."""
    height = np.abs(noise.blobs(rng, shape, rng.uniform(30, 120))) * rng.uniform(0, 12)
    tone = 1 + rng.uniform(0.01, 0.1) * noise.clouds(rng, shape, 3)
    for _ in range(rng.integers(0, 3)):
        stripes = np.tile(np.arange(64) < rng.integers(3, 25), (64, 4)).astype(np.float32)
        tone *= 1 - rng.uniform(-0.5, 0.7) * noise.cut_from(
            rng, stripes, shape, rng.uniform(0.3, 2)
        )
    return shade(colours.plastic(rng) * tone[..., None], height, light, rng.uniform(0, 0.4), 25)
