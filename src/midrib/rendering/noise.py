"""Random textures, cut from a few tiles that are made once."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.geometry import affine

TILE_PX = 512
FEATURE_PX = 8  # the size of a blob or cell in a tile


def blobs(rng: Generator, shape: tuple[int, ...], size_px: float) -> Array:
    """Smooth noise of unit variance with features of about `size_px`."""
    return cut_from(rng, _spectral_tile(None), shape, size_px / FEATURE_PX)


def clouds(rng: Generator, shape: tuple[int, ...], size_px: float) -> Array:
    """Noise of unit variance with features of about `size_px` and of every larger size."""
    return cut_from(rng, _spectral_tile(1.1), shape, size_px / 2)


def cells(rng: Generator, shape: tuple[int, ...], size_px: float) -> Array:
    """0 on the walls of cells of about `size_px`, rising to about 1 inside them."""
    return cut_from(rng, _cell_tile(), shape, size_px / (2 * FEATURE_PX))


def cut_from(rng: Generator, tile: Array, shape: tuple[int, ...], zoom: float) -> Array:
    """A randomly placed and turned piece of `tile`, mirrored at its edges."""
    matrix = (
        affine.shift(shape[1] / 2, shape[0] / 2)
        @ affine.scale(zoom, zoom)
        @ affine.turn(rng.uniform(0, 2 * np.pi))
        @ affine.shift(*-rng.uniform(0.2, 0.8, 2) * tile.shape[1::-1])
    )
    return affine.warp(tile, matrix, (shape[1], shape[0]), cv2.BORDER_REFLECT)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def blur(image: Array, sigma_px: float) -> Array:
    """About a Gaussian blur, at a cost that does not grow with its width."""
    if sigma_px < 2:
        return cv2.GaussianBlur(image, (0, 0), max(sigma_px, 0.1))
    side = (int(sigma_px * 1.2) * 2 + 1,) * 2
    return cv2.blur(cv2.blur(image, side), side)


@cache
def _spectral_tile(falloff: float | None) -> Array:
    frequency = np.hypot(np.fft.fftfreq(TILE_PX)[:, None], np.fft.rfftfreq(TILE_PX))
    if falloff is None:
        gain = np.exp(-((frequency * FEATURE_PX * 1.5) ** 2))
    else:
        gain = (frequency + 0.01) ** -falloff
    white = np.random.default_rng(0).standard_normal((TILE_PX, TILE_PX))
    tile = np.fft.irfft2(np.fft.rfft2(white) * gain)
    return np.asarray((tile - tile.mean()) / tile.std(), np.float32)


@cache
def _cell_tile() -> Array:
    empty = np.random.default_rng(0).random((TILE_PX, TILE_PX)) > (2 * FEATURE_PX) ** -2
    _, owner = cv2.distanceTransformWithLabels(empty.astype(np.uint8), cv2.DIST_L2, 5)
    inside = (owner == np.roll(owner, 1, 0)) & (owner == np.roll(owner, 1, 1))
    from_wall = cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, 5)
    return np.asarray(np.tanh(blur(from_wall, 0.6) / 3))
