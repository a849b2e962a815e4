"""Turns the mask head's small grids into masks of the photo."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core import defaults
from midrib.core.arrays import Array
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.geometry.masks import without_specks
from midrib.geometry.windows import box_to_grid

MIN_PIECE_SHARE = 0.08  # of a leaf's largest piece
MIN_AREA_PX = 9
TOLERATED_OVERLAP = 0.15  # of a leaf's area; more than this lowers its score
BORDER_SHARE = 0.01  # of a leaf's size: this near the border, it may go on outside


@dataclass(frozen=True)
class Candidate:
    window: Array  # corners, in the photo
    chances: Array  # a square grid over the window
    score: float
    cotyledon_probability: float
    hidden_fraction: float


def settle(candidates: list[Candidate], frame: Frame, min_score: float) -> list[Leaf]:
    """Gives each pixel to the best leaf that claims it, and marks down the others for it.

    Leaves below the default score take no pixels, so a lower `min_score` only adds leaves.
    """
    taken = np.zeros(frame.size[::-1], bool)
    found = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if candidate.score < min(min_score, defaults.MIN_SCORE):
            break
        mask = _paste(candidate, frame)
        if mask.area_px < MIN_AREA_PX:
            continue
        free = mask.pixels & ~taken[mask.slices]
        share = np.count_nonzero(free) / mask.area_px
        score = candidate.score * min(1, share / (1 - TOLERATED_OVERLAP))
        if score >= defaults.MIN_SCORE:
            mask = Mask.tight(without_specks(free, MIN_PIECE_SHARE), mask.x, mask.y)
            taken[mask.slices] |= mask.pixels
        if score >= min_score:
            found.append((score, mask, candidate))
    found.sort(key=lambda entry: -entry[0])
    return [
        Leaf(id, mask, score, c.cotyledon_probability, c.hidden_fraction, _at_border(mask, frame))
        for id, (score, mask, c) in enumerate(found, 1)
    ]


def _paste(candidate: Candidate, frame: Frame) -> Mask:
    left, top = np.clip(np.floor(candidate.window[:2]), 0, np.array(frame.size) - 1).astype(int)
    right, bottom = np.clip(np.ceil(candidate.window[2:]), (left + 1, top + 1), frame.size).astype(
        int
    )
    to_photo = np.linalg.inv(box_to_grid(candidate.window, len(candidate.chances)))
    # A cubic step first, so that the outline of a large leaf has no straight facets.
    smooth = cv2.resize(
        (candidate.chances * 255).astype(np.uint8), None, None, 2, 2, cv2.INTER_CUBIC
    )
    matrix = (
        affine.shift(-left, -top) @ to_photo @ affine.shift(-0.25, -0.25) @ affine.scale(0.5, 0.5)
    )
    pixels = affine.warp(smooth, matrix, (right - left, bottom - top)) > 127
    if frame.opaque is not None:
        pixels &= frame.opaque[top:bottom, left:right]
    return Mask.tight(pixels, int(left), int(top))


def _at_border(mask: Mask, frame: Frame) -> bool:
    x, y, width, height = mask.box
    gap = min(x, y, frame.size[0] - x - width, frame.size[1] - y - height)
    return gap <= 1 + BORDER_SHARE * max(width, height)
