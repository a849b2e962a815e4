"""The colour of a mask."""

import colorsys

import cv2
import numpy as np

from midrib.core.arrays import Rgb
from midrib.core.mask import Mask


def colour_of(pixels: Rgb, mask: Mask) -> dict[str, float | None]:
    """Indices are those of the mean colour, and None where their divisor is 0."""
    red, green, blue, _ = cv2.mean(pixels[mask.slices], mask.pixels.view(np.uint8))
    hue, saturation, _ = colorsys.rgb_to_hsv(red, green, blue)
    excess = 2 * green - red - blue
    return {
        "red": red,
        "green": green,
        "blue": blue,
        "hue_deg": 360 * hue if saturation else None,
        "saturation": saturation,
        "exg": _ratio(excess, red + green + blue),
        "gli": _ratio(excess, 2 * green + red + blue),
        "ngrdi": _ratio(green - red, green + red),
    }


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
