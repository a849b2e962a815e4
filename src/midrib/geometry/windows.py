"""The windows around a box or a mask that the networks look through."""

from typing import Any

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.mask import Mask
from midrib.geometry import affine

# Sides of a window over the sides of the detected box. The margin lets a leaf outgrow its box.
MASK_WINDOW = 1.25
LEAF_CROP = 1.3  # the side of a leaf's crop over the leaf's longest extent
CLOSE_UP_ZOOM = (1.5, 3.6)  # over a leaf's crop: the range in which a close-up shows its veins


def enlarged(boxes: Any, factor: float) -> Any:
    """Scales (count, 4) corner boxes, in an array or a tensor, about their centres."""
    return boxes + (boxes - boxes[:, [2, 3, 0, 1]]) * ((factor - 1) / 2)


def box_to_grid(box: Array, cells: int) -> Array:
    """The map from an image's pixels to a square grid laid over a corner box."""
    left, top, right, bottom = box
    zoom = affine.scale(cells / (right - left), cells / (bottom - top))
    return np.asarray(affine.shift(-0.5, -0.5) @ zoom @ affine.shift(0.5 - left, 0.5 - top))


def leaf_to_crop(mask: Mask, side_px: int, window: float = LEAF_CROP) -> Array:
    """The map from a photo's pixels to a square crop whose x axis is the leaf's long axis."""
    pixels = mask.pixels.view(np.uint8)
    moments = cv2.moments(pixels, binaryImage=True)
    turn = affine.turn(-np.arctan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2)
    contours, _ = cv2.findContours(pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = affine.apply(turn, np.concatenate(contours)[:, 0] + (mask.x, mask.y))
    low, high = outline.min(0), outline.max(0)
    zoom, middle = side_px / (window * ((high - low).max() + 1)), (side_px - 1) / 2
    centred = affine.shift(*-(low + high) / 2) @ turn
    return np.asarray(affine.shift(middle, middle) @ affine.scale(zoom, zoom) @ centred)


def frame_to_crop(size: tuple[int, int], side_px: int) -> Array:
    """The map from a photo's pixels to a square that just holds it."""
    centre, half = np.array(size) / 2, max(size) / 2
    return box_to_grid(np.r_[centre - half, centre + half], side_px)
