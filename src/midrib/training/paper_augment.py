"""The augmentations that the papers list. They give no amounts, so those are ours."""

from functools import partial

import cv2
from numpy.random import Generator

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine
from midrib.rendering.noise import log_uniform
from midrib.training.augment import random_view

MAX_SHIFT = 0.1  # of the side

# The cucumber paper's flips, about either axis or diagonal, as inference may turn a photo.
flipped_view = partial(random_view, stretch_spread=0, any_angle_chance=0)


def contrasted(rng: Generator, image: Rgb) -> Rgb:
    gain = log_uniform(rng, 0.7, 1.4)
    return cv2.addWeighted(image, gain, image, 0, (1 - gain) * image.mean())


def moved(rng: Generator, side_px: int) -> Array:
    """The pumpkin paper's translation, rotation and mirroring of a square."""
    middle = (side_px - 1) / 2
    shift = affine.shift(*middle + rng.uniform(-MAX_SHIFT, MAX_SHIFT, 2) * side_px)
    mirror = affine.scale(rng.choice([-1, 1]), 1)
    return shift @ affine.turn(rng.uniform(0, 7)) @ mirror @ affine.shift(-middle, -middle)


def blurred_and_saturated(rng: Generator, image: Rgb) -> Rgb:
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    saturation = log_uniform(rng, 0.6, 1.5)
    image = cv2.addWeighted(image, saturation, grey, 1 - saturation, 0)
    return cv2.GaussianBlur(image, (0, 0), rng.uniform(0.3, 1.2)) if rng.random() < 0.5 else image
