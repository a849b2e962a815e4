"""Measuring and tidying masks."""

import cv2
import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.mask import Mask

RAY_STEP_PX = 0.25


def points_of(mask: Mask) -> Points:
    return np.argwhere(mask.pixels)[:, ::-1] + np.array([mask.x, mask.y], float)


def sample_of(mask: Mask, count: int) -> Points:
    """About `count` of its pixels, evenly spread."""
    step = int(np.sqrt(mask.area_px / count)) or 1
    picked = np.argwhere(mask.pixels[::step, ::step])[:, ::-1] * step + np.array([mask.x, mask.y])
    return picked.astype(float) if len(picked) else points_of(mask)


def centroid(mask: Mask) -> Array:
    moments = cv2.moments(mask.pixels.view(np.uint8), binaryImage=True)
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"] + (mask.x, mask.y)


def reach_px(mask: Mask, start: Array, direction: Array) -> float:
    """How far along a ray the mask's last pixel lies, across any gap. 0 if it meets none."""
    distances = np.arange(0, np.hypot(*mask.pixels.shape), RAY_STEP_PX)
    hits = distances[mask.contains(start + distances[:, None] * direction)]
    return float(hits.max(initial=0))


def pieces(pixels: Array, min_area_px: int = 1) -> list[Mask]:
    """The connected parts of a boolean map."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(pixels.view(np.uint8))
    return [
        Mask(x, y, numbers[y : y + height, x : x + width] == number)
        for number, (x, y, width, height, area_px) in enumerate(stats.tolist())
        if number and area_px >= min_area_px
    ]


def without_specks(pixels: Array, min_share: float) -> Array:
    """Drops the pieces smaller than a share of the largest."""
    count, numbers = cv2.connectedComponents(pixels.view(np.uint8))
    if count <= 2:
        return pixels
    areas = np.bincount(numbers.ravel())
    areas[0] = 0
    return np.asarray((areas >= min_share * areas.max())[numbers])


def id_map(masks: list[Mask], size: tuple[int, int]) -> Array:
    """For each pixel of a photo, 0 or the number, from 1, of the first mask that holds it."""
    ids = np.zeros(size[::-1], np.uint16)
    for id, mask in reversed(list(enumerate(masks, 1))):
        np.copyto(ids[mask.slices], id, where=mask.pixels)
    return ids
