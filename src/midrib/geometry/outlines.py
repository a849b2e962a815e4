"""Polygons of masks."""

import cv2
import numpy as np

from midrib.core.arrays import Points
from midrib.core.mask import Mask

ENLARGEMENT = 4  # contours pass through pixel centres, so they are traced on smaller pixels
TOLERANCE_PX, TOLERANCE_OF_WIDTH = 0.3, 0.012  # the larger holds; few corners are easier to edit


def outlines(mask: Mask) -> list[Points]:
    """One for each piece, measured from the image's corner. Seams lead to its holes."""
    if not mask.area_px:
        return []
    zoom = ENLARGEMENT if min(mask.pixels.shape) < 256 else 2
    fine = cv2.resize(mask.padded() * 255, None, fx=zoom, fy=zoom) > 120
    contours, (tree,) = cv2.findContours(fine.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    width_px = 4 * mask.area_px * zoom / sum(map(len, contours))
    tolerance = zoom * max(TOLERANCE_PX, TOLERANCE_OF_WIDTH * width_px)
    rings = [_simplified(contour, tolerance) for contour in contours]
    pieces = {index: ring for index, ring in enumerate(rings) if tree[index, 3] < 0}
    for ring, parent in zip(rings, tree[:, 3], strict=True):
        if parent >= 0:
            pieces[parent] = seamed(pieces[parent], ring)
    return [(ring + 0.5) / zoom + (mask.x - 1, mask.y - 1) for ring in pieces.values()]


def seamed(one: Points, other: Points) -> Points:
    """One polygon of two, joined there and back between near corners."""
    start = int(np.linalg.norm(one - other.mean(0), axis=1).argmin())
    entry = int(np.linalg.norm(other - one[start], axis=1).argmin())
    return np.concatenate([one[: start + 1], other[entry:], other[: entry + 1], one[start:]])


def _simplified(contour: Points, tolerance: float) -> Points:
    corners = cv2.approxPolyDP(contour, tolerance, True)
    return (corners if len(corners) >= 3 else contour)[:, 0]
