"""The size and shape of a mask, in pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Points
from midrib.core.mask import Mask

AXIS_POINTS = np.linspace(0, 1, 9)[:, None]


@dataclass(frozen=True)
class Shape:
    traits: dict[str, float]
    long_axis: Points  # through the centroid, as long as the leaf
    short_axis: Points
    outline: Points  # of its largest piece


def shape_of(mask: Mask) -> Shape:
    padded = mask.padded()
    moments, corner = cv2.moments(padded, binaryImage=True), (mask.x - 1, mask.y - 1)
    centre = np.array([moments["m10"], moments["m01"]]) / mask.area_px + corner
    spread = complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"])
    angle, total = np.angle(spread) / 2, moments["mu20"] + moments["mu02"] + 1e-12
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])

    pieces, _ = cv2.findContours(padded, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=corner)
    hull = cv2.convexHull(np.concatenate(pieces))[:, 0]
    reach = (hull - centre) @ axes.T
    low, high = reach.min(0) - 0.5, reach.max(0) + 0.5
    lines = [centre + (low[k] + AXIS_POINTS * (high - low)[k]) * axes[k] for k in (0, 1)]
    (length, width), perimeter = high - low, _crofton_perimeter(padded)
    # Pick's theorem counts the pixels of the hull.
    hull_px = cv2.contourArea(hull) + np.gcd(*(hull - np.roll(hull, 1, 0)).T).sum() / 2 + 1
    traits = {
        "centroid_x_px": centre[0],
        "centroid_y_px": centre[1],
        "perimeter_px": perimeter,
        "length_px": length,
        "width_px": width,
        "orientation_deg": np.degrees(angle) % 180,
        "aspect_ratio": length / width,
        "eccentricity": np.sqrt(2 * abs(spread) / (total + abs(spread))),
        "circularity": 4 * np.pi * mask.area_px / perimeter**2,
        "solidity": mask.area_px / hull_px,
    }
    return Shape(traits, lines[0], lines[1], max(pieces, key=len)[:, 0].astype(float))


def _crofton_perimeter(padded: Points) -> float:
    """From how often lines in four directions cross the edge, so it has no staircase bias."""
    straight = (padded[1:] != padded[:-1], padded[:, 1:] != padded[:, :-1])
    slanted = (padded[1:, 1:] != padded[:-1, :-1], padded[1:, :-1] != padded[:-1, 1:])
    crossings = [sum(map(np.count_nonzero, pair)) for pair in (straight, slanted)]
    return np.pi / 8 * (crossings[0] + crossings[1] / np.sqrt(2))
