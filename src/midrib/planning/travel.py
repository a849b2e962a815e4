"""A short route through a tray's cuts."""

import numpy as np

from midrib.core.arrays import Array


def travel_order(points: Array) -> list[int]:
    """From the point nearest the origin: nearest neighbours first, then uncrossed by 2-opt."""
    places = np.vstack([np.zeros(3), points.reshape(-1, 3)])
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    route, left = [0], list(range(1, len(places)))
    while left:
        route.append(left.pop(int(gaps[route[-1], left].argmin())))
    # An end that is no distance from anywhere lets the route stop where it likes.
    gaps, stops = np.pad(gaps, (0, 1)), np.array([*route[1:], len(places)])
    while len(stops) > 3:
        starts, ends = stops[:-1], stops[1:]
        legs = gaps[starts, ends]
        swapped = gaps[np.ix_(starts, starts)] + gaps[np.ix_(ends, ends)]
        savings = np.triu(legs[:, None] + legs - swapped, 2)
        if savings.max() < 1e-6:
            break
        first, last = np.unravel_index(savings.argmax(), savings.shape)
        stops[first + 1 : last + 1] = stops[last:first:-1].copy()
    return (stops[:-1] - 1).tolist()
