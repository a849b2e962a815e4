"""Lights a coloured height field."""

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.rendering import colours
from midrib.rendering.canvas import Light

SKY = np.array([0.86, 0.92, 1.0], np.float32)


def shade(albedo: Array, height_px: Array, light: Light, sheen: float, gloss: float = 8) -> Array:
    height_px = height_px.astype(np.float32, copy=False)
    slope_x = cv2.Sobel(height_px, cv2.CV_32F, 1, 0, scale=-1 / 8)
    slope_y = cv2.Sobel(height_px, cv2.CV_32F, 0, 1, scale=-1 / 8)
    upward = 1 / np.sqrt(1 + slope_x * slope_x + slope_y * slope_y)

    def facing(direction: Array) -> Array:
        x, y, z = map(float, direction / np.linalg.norm(direction))
        return np.asarray(np.maximum((slope_x * x + slope_y * y + z) * upward, 0.02))

    direct = 0.15 + 0.8 * light.directness
    brightness = (1 - direct) * (0.72 + 0.33 * upward) + direct * 1.3 * facing(light.direction)
    highlight = sheen * facing(light.direction + np.array([0, 0, 1])) ** gloss
    return colours.mix(albedo * brightness[..., None], SKY, highlight)
