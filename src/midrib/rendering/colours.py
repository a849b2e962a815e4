"""Random colours, as RGB from 0 to 1."""

import colorsys

import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array

Range = tuple[float, float]


def pick(rng: Generator, hue_deg: Range, saturation: Range, value: Range) -> Array:
    hsv = rng.uniform(*hue_deg) / 360 % 1, rng.uniform(*saturation), rng.uniform(*value)
    return np.array(colorsys.hsv_to_rgb(*hsv), np.float32)


def vary(rng: Generator, colour: Array, amount: float) -> Array:
    gain = np.exp(rng.normal(0, amount) + rng.normal(0, amount * 0.45, 3))
    return np.asarray(np.clip(colour * gain, 0, 1), np.float32)


def foliage(rng: Generator) -> Array:
    if rng.random() < 0.04:
        return pick(rng, (-30, 60), (0.3, 0.6), (0.3, 0.65))
    return pick(rng, (66, 138), (0.22, 0.75), (0.35, 0.8))


def stalk(rng: Generator, leaf: Array) -> Array:
    """Paler and yellower than its leaf."""
    share = rng.uniform(0.2, 0.9)
    return (1 - share) * leaf + share * pick(rng, (55, 90), (0.15, 0.6), (0.6, 0.9))


def earth(rng: Generator) -> Array:
    return pick(rng, (5, 42), (0.1, 0.55), (0.14, 0.6))


def plastic(rng: Generator) -> Array:
    """Pots, trays, film and fittings: mostly black, terracotta or white."""
    choices = [
        pick(rng, (0, 360), (0, 0.25), (0.05, 0.3)),
        pick(rng, (5, 32), (0.4, 0.8), (0.55, 0.95)),
        pick(rng, (0, 360), (0, 0.12), (0.5, 0.98)),
        pick(rng, (0, 360), (0.3, 0.9), (0.3, 0.9)),
    ]
    return choices[rng.choice(4, p=[0.35, 0.25, 0.28, 0.12])]


def mix(image: Array, colour: Array, share: Array) -> Array:
    """`image` with `colour` laid over it; `share` is (height, width)."""
    return np.asarray(image + (colour - image) * share[..., None], np.float32)
