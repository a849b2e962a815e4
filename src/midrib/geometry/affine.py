"""Affine maps of the plane, as 3x3 matrices that compose with `@`."""

from math import ceil, floor

import cv2
import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.mask import Box, Mask


def shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def scale(x: float, y: float) -> Array:
    return np.array([[x, 0, 0], [0, y, 0], [0, 0, 1.0]])


def turn(radians: float) -> Array:
    """Turns the x axis towards the y axis."""
    cos, sin = np.cos(radians), np.sin(radians)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]])


def heading(radians: float) -> Array:
    """The unit vector that `turn` makes of the x axis."""
    return np.array([np.cos(radians), np.sin(radians)])


def apply(matrix: Array, points: Points) -> Points:
    return np.asarray(points @ matrix[:2, :2].T + matrix[:2, 2])


def magnification(matrix: Array) -> float:
    return float(np.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0])))


def inverse(matrix: Array) -> Array:
    """Several times quicker than NumPy's, at this size."""
    return cv2.invert(matrix)[1]


def covered(matrix: Array, box: Box, limit: tuple[int, ...]) -> Box:
    """The box that holds a moved one and a margin, inside an image of size `limit`. Never empty."""
    x, y, width, height = box
    spans = []
    for (a, b, c), end in zip(matrix.tolist(), limit, strict=False):
        reach = [a * u + b * v + c for u in (x - 1, x + width) for v in (y - 1, y + height)]
        start = min(max(floor(min(reach)) - 1, 0), end - 1)
        spans.append((start, max(min(ceil(max(reach)) + 2, end) - start, 1)))
    (left, width), (top, height) = spans
    return left, top, width, height


def between(size: tuple[int, ...], other: tuple[int, ...]) -> Array:
    """The map from an image's pixels to those of a resized copy."""
    return shift(-0.5, -0.5) @ scale(other[0] / size[0], other[1] / size[1]) @ shift(0.5, 0.5)


def warp(
    image: Array,
    matrix: Array,
    size: tuple[int, int],
    border: int = cv2.BORDER_CONSTANT,
    interpolation: int = cv2.INTER_LINEAR,
) -> Array:
    """Moves each pixel of `image` to where `matrix` sends it. `size` is width, height."""
    return cv2.warpAffine(image, matrix[:2], size, flags=interpolation, borderMode=border)


def warp_smoothly(
    image: Array, matrix: Array, size: tuple[int, int], border: int = cv2.BORDER_CONSTANT
) -> Array:
    """Like `warp`, but averages when it shrinks, and reads only the part that it needs."""
    left, top, width, height = covered(inverse(matrix), (0, 0, *size), image.shape[1::-1])
    image, matrix = image[top : top + height, left : left + width], matrix @ shift(left, top)
    while magnification(matrix) < 0.6 and min(image.shape[:2]) >= 2:
        height, width = image.shape[0] // 2, image.shape[1] // 2
        even = image[: 2 * height, : 2 * width]
        image = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
        matrix = matrix @ shift(0.5, 0.5) @ scale(2, 2)
    return warp(image, matrix, size, border)


def warp_mask(mask: Mask, matrix: Array, size: tuple[int, int]) -> Array:
    """The share, 0 to 1, of each output pixel that the moved mask covers."""
    levels = mask.padded() * np.uint8(255)
    return warp_smoothly(levels, matrix @ shift(mask.x - 1, mask.y - 1), size) / np.float32(255)


def resize(image: Array, size: tuple[int, int]) -> Array:
    """Halving is much quicker than averaging by an odd factor, and nearly as smooth."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return cv2.resize(image, size)
