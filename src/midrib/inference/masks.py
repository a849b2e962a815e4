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
from midrib.inference.edges import sharpened

MIN_PIECE_SHARE = 0.08  # of a leaf's largest piece
MIN_AREA_PX = 9
MIN_CONTRAST = 1.0  # standard deviation, in 8-bit levels
TOLERATED_OVERLAP = 0.15  # of a leaf's area; more than this lowers its score
MIN_FREE_TO_CLAIM = 0.6
BORDER_SHARE = 0.01  # of a leaf's size: this near the border, it may go on outside

FREE, CLAIMED, TAKEN = range(3)  # a doubtful leaf only claims its pixels


@dataclass(frozen=True)
class Candidate:
    window: Array  # corners, in the photo
    chances: Array  # a square grid over the window
    score: float
    cotyledon_probability: float


def settle(candidates: list[Candidate], frame: Frame, min_score: float) -> list[Leaf]:
    """Gives each pixel to the best leaf that claims it, and marks down the others for it.

    Leaves below the default score take no pixels, so a lower `min_score` only adds leaves.
    """
    claims = np.full(frame.size[::-1], FREE, np.uint8)
    found = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if candidate.score < min(min_score, defaults.MIN_SCORE):
            break
        mask = _paste(candidate, frame)
        if mask.area_px < MIN_AREA_PX or _is_blank(frame, mask):
            continue
        under = claims[mask.slices]
        free = mask.pixels & (under == FREE)
        share = np.count_nonzero(free) / mask.area_px
        score = candidate.score * min(1, share / (1 - TOLERATED_OVERLAP))
        if score >= defaults.MIN_SCORE:
            own = without_specks(mask.pixels & (under != TAKEN), MIN_PIECE_SHARE)
            under[own] = TAKEN
            mask = Mask.tight(own, mask.x, mask.y)
        elif share > MIN_FREE_TO_CLAIM:
            under[free] = CLAIMED
        if score >= min_score:
            found.append((score, mask, candidate))
    found.sort(key=lambda entry: -entry[0])
    return [
        Leaf(id, mask, score, c.cotyledon_probability, _at_border(mask, frame))
        for id, (score, mask, c) in enumerate(found, 1)
    ]


def _paste(candidate: Candidate, frame: Frame) -> Mask:
    left, top = np.clip(np.floor(candidate.window[:2]), 0, np.array(frame.size) - 1).astype(int)
    far = np.ceil(candidate.window[2:]).astype(int)
    right, bottom = np.clip(far, (left + 1, top + 1), frame.size)
    odds = sharpened(candidate.chances, candidate.window, frame.pixels)
    to_box = affine.shift(-left, -top) @ np.linalg.inv(box_to_grid(candidate.window, len(odds)))
    levels = cv2.convertScaleAbs(odds, alpha=12, beta=127.5)  # 8 bits warp faster
    pixels = affine.warp(levels, to_box, (right - left, bottom - top)) > 127
    if frame.opaque is not None:
        pixels &= frame.opaque[top:bottom, left:right]
    return Mask.tight(pixels, int(left), int(top))


def _is_blank(frame: Frame, mask: Mask) -> bool:
    """Whether its box is of one colour. The network's padding can fake a leaf in a corner."""
    step = 1 + min(mask.pixels.shape) // 16
    _, spread = cv2.meanStdDev(frame.pixels[mask.slices][::step, ::step])
    return bool(spread.max() < MIN_CONTRAST)


def _at_border(mask: Mask, frame: Frame) -> bool:
    x, y, width, height = mask.box
    gap = min(x, y, frame.size[0] - x - width, frame.size[1] - y - height)
    return gap <= 1 + BORDER_SHARE * max(width, height)
