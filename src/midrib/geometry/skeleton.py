"""Thinning, after Zhang and Suen (1984)."""

import numpy as np

from midrib.core.arrays import Array

RING = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]  # clockwise from up


def skeleton(region: Array) -> Array:
    """The centre lines of a boolean map, one pixel wide."""
    pixels = np.pad(region, 1)
    flat, left = pixels.ravel(), np.flatnonzero(pixels)
    steps = np.array(RING) @ (pixels.shape[1], 1)
    while before := len(left):
        for side in (0, 4):  # peel from the lower right, then from the upper left
            ring = flat[left[:, None] + np.roll(steps, side)]
            count, (up, right, down, back) = ring.sum(1), ring[:, ::2].T
            one_run = (ring & ~np.roll(ring, 1, axis=1)).sum(1) == 1
            # Three neighbours, not the original's two, or diagonal lines would vanish.
            peeled = one_run & (count >= 3) & (count <= 6) & ~(right & down & (up | back))
            flat[left[peeled]] = False
            left = left[~peeled]
        if len(left) == before:
            break
    return pixels[1:-1, 1:-1]
