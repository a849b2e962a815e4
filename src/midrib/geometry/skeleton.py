"""Centre lines, and paths along them."""

import numpy as np

from midrib.core.arrays import Array, Points

RING = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]  # clockwise from up


def skeleton(region: Array) -> Array:
    """Thins a boolean map to lines one pixel wide, after Zhang and Suen (1984)."""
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


def path_to_farthest(line: Points, start: Array) -> Points:
    """Of a line's pixels, the shortest chain from `start` to the one the most steps away."""
    queue = [complex(*start)]
    unseen, came_from = {complex(*point) for point in line} - {*queue}, {}
    for pixel in queue:  # breadth first, as the list grows
        for neighbour in (pixel + complex(*step) for step in RING):
            if neighbour in unseen:
                unseen.remove(neighbour)
                came_from[neighbour] = pixel
                queue.append(neighbour)
    path = queue[-1:]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    return np.array([(pixel.real, pixel.imag) for pixel in reversed(path)])
