"""Things that are not leaves: stalks, strings, fruit, flowers and stones."""

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array, Points
from midrib.geometry import affine, curves
from midrib.rendering import colours, noise, strokes
from midrib.rendering.canvas import Canvas, Sprite
from midrib.rendering.shading import shade

AROUND = np.linspace(0, 2 * np.pi, 60, endpoint=False)
CIRCLE = np.c_[np.cos(AROUND), np.sin(AROUND)]


def solid(
    rng: Generator, canvas: Canvas, outline: Points, colour: Array, roughness: float = 0.04
) -> None:
    """Paints a rounded body."""
    origin, shape = strokes.bounds(outline, 2)
    alpha = strokes.fill(shape, [outline - origin], [1])
    inside = cv2.distanceTransform((alpha > 0.5).astype(np.uint8), cv2.DIST_L2, 3)
    radius = float(inside.max())
    height = noise.blur(np.sqrt(inside * (2 * radius - inside)), 0.7 + radius / 8) * 0.7
    albedo = colour * (1 + roughness * noise.clouds(rng, shape, 2))[..., None]
    lit = shade(albedo, height, canvas.light, rng.uniform(0, 0.35), 14)
    canvas.paint(Sprite(origin, lit, alpha, height), gap_px=min(2 + radius, 12))


def stalk(
    rng: Generator, canvas: Canvas, start: Array, end: Array, width_px: float, colour: Array
) -> None:
    line = strokes.arc(start, end, rng.normal(0, 0.06))
    solid(rng, canvas, curves.ribbon(line, width_px, width_px * rng.uniform(0.75, 1.1)), colour)


def wire(rng: Generator, canvas: Canvas, colour: Array, max_width_px: float) -> None:
    start, end = canvas.random_point(rng, 60), canvas.random_point(rng, 60)
    stalk(rng, canvas, start, end, noise.log_uniform(rng, 1.2, max(2, max_width_px)), colour)


def tendril(rng: Generator, canvas: Canvas, start: Array, length_px: float, colour: Array) -> None:
    angles = rng.uniform(0, 7) + rng.normal(0, 14) * np.linspace(0, 1, 60) ** 3
    line = start + np.c_[np.cos(angles), np.sin(angles)].cumsum(0) * length_px / 30
    solid(rng, canvas, curves.ribbon(line, max(1.5, length_px * 0.025), 1.2), colour)


def lump(rng: Generator, canvas: Canvas, centre: Array, radius_px: float, colour: Array) -> None:
    """A stone, a clod, a bud or a round fruit."""
    radius = radius_px * (
        1 + 0.12 * np.sin(np.outer(AROUND, [2, 3, 5]) + rng.random(3) * 7).mean(1)
    )
    solid(rng, canvas, centre + radius[:, None] * CIRCLE, colour, 0.1)


def fruit(rng: Generator, canvas: Canvas, centre: Array, length_px: float) -> None:
    """A cucumber or a pod."""
    half = affine.heading(rng.uniform(0, 7)) * length_px / 2
    line = strokes.arc(centre - half, centre + half, rng.normal(0, 0.07))
    girth = length_px * rng.uniform(0.04, 0.16)
    balls = (line[:, None] + girth * CIRCLE).reshape(-1, 2)
    outline = cv2.convexHull(balls.astype(np.float32))[:, 0]
    solid(rng, canvas, outline, colours.pick(rng, (70, 135), (0.4, 0.85), (0.2, 0.65)), 0.14)


def flower(rng: Generator, canvas: Canvas, centre: Array, radius_px: float) -> None:
    radius = radius_px * (0.55 + 0.45 * np.abs(np.sin(2.5 * AROUND + rng.uniform(0, 7))))
    petals = CIRCLE * (1, rng.uniform(0.5, 1)) * radius[:, None]
    saturation = (0.7, 0.95) if rng.random() < 0.7 else (0, 0.15)
    solid(rng, canvas, centre + petals, colours.pick(rng, (42, 58), saturation, (0.85, 1)))
    lump(rng, canvas, centre, radius_px / 5, colours.pick(rng, (40, 70), (0.6, 0.9), (0.6, 0.9)))
