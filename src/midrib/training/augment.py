"""Random changes of viewpoint, light and camera."""

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine
from midrib.rendering.noise import log_uniform

# Chance, and gain and offset of red, green and blue.
LAMPS = {
    "daylight": (0.86, (1.0, 1.0, 1.0), (0, 0, 0)),
    "magenta": (0.09, (1.55, 0.65, 1.15), (0.12, -0.16, 0.08)),
    "sodium": (0.05, (1.3, 1.0, 0.45), (0.03, 0, -0.06)),
}
LEVELS = np.linspace(0, 1, 256)[:, None]
GRAIN = np.random.default_rng(0).normal(128, 32, (1024, 1024, 3)).clip(0, 255).astype(np.uint8)


def random_view(
    rng: Generator,
    size: tuple[int, int],
    zoom: float,
    side_px: int,
    stretch_spread: float = 0.09,
    any_angle_chance: float = 0.3,
) -> Array:
    """A map from a photo to a turned, flipped and stretched square crop of it."""
    stretch = np.exp(rng.normal(0, stretch_spread))
    zooms = zoom * np.array([stretch, 1 / stretch])
    slack = np.abs(np.array(size) - side_px / zooms) / 2
    centre = (np.array(size) - 1) / 2 + rng.uniform(-1, 1, 2) * slack
    quarters = rng.uniform(0, 4) if rng.random() < any_angle_chance else rng.integers(4)
    angle = quarters * np.pi / 2
    zooms[0] *= rng.choice([-1, 1])
    to_middle = affine.shift((side_px - 1) / 2, (side_px - 1) / 2)
    return np.asarray(
        to_middle @ affine.turn(angle) @ affine.scale(*zooms) @ affine.shift(*-centre)
    )


def relight(rng: Generator, image: Rgb) -> Rgb:
    """Another lamp, exposure, white balance, lens and sensor."""
    grey = np.tile([0.3, 0.59, 0.11], (3, 1))
    saturation = 0 if rng.random() < 0.03 else log_uniform(rng, 0.6, 1.4)
    hue = rng.normal(0, 0.07) * np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    image = cv2.transform(image, grey + saturation * (np.eye(3) + hue - grey))

    chances, gains, offsets = zip(*LAMPS.values(), strict=True)
    lamp, strength = rng.choice(len(LAMPS), p=chances), rng.uniform(0.4, 1.2)
    gain = np.array(gains[lamp]) ** strength * np.exp(rng.normal(0, 0.16) + rng.normal(0, 0.05, 3))
    haze = rng.uniform(0, 0.3) if rng.random() < 0.15 else rng.normal(0, 0.03)
    curve = LEVELS ** log_uniform(rng, 0.7, 1.35) * gain * (1 - haze) + haze
    curve += np.array(offsets[lamp]) * strength
    image = cv2.LUT(image, (curve.clip(0, 1) * 255).astype(np.uint8)[None])

    if rng.random() < 0.5:  # soft below 1, sharpened above
        kept = rng.uniform(0, 2.2)
        soft = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.6, 1.4))
        image = cv2.addWeighted(image, kept, soft, 1 - kept, 0)
    if rng.random() < 0.4:
        height, width = image.shape[:2]
        top, left = rng.integers(0, (len(GRAIN) - height + 1, len(GRAIN) - width + 1))
        amount = rng.uniform(0.03, 0.2)
        grain = GRAIN[top : top + height, left : left + width]
        image = cv2.addWeighted(image, 1, grain, amount, -128 * amount)
    return image
