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
from midrib.geometry.masks import without_specks
from midrib.inference.edges import MIN_ENLARGEMENT, sharpened

MIN_PIECE_SHARE = 0.08  # of a leaf's largest piece
MIN_AREA_PX = 9
MIN_CONTRAST = 1.0  # standard deviation, in 8-bit levels
TOLERATED_OVERLAP = 0.15  # of a leaf's area; more than this lowers its score
MIN_FREE_TO_CLAIM = 0.6
BORDER_SHARE = 0.01  # of a leaf's size: this near the border, it may go on outside

FREE, CLAIMED, TAKEN = range(3)  # a doubtful leaf only claims its pixels


@dataclass(frozen=True)
class Candidate:
    window: Array  # corners, in whole pixels of the photo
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
    left, top, right, bottom = candidate.window.tolist()
    size = right - left, bottom - top
    if max(size) < MIN_ENLARGEMENT * len(candidate.chances):
        # Cubic, so that the outline has no straight facets.
        pixels = cv2.resize(candidate.chances, size, interpolation=cv2.INTER_CUBIC) > 0.5
    else:
        odds = sharpened(candidate.chances, candidate.window, frame.pixels)
        pixels = cv2.resize(cv2.convertScaleAbs(odds, alpha=12, beta=127.5), size) > 127
    left_in, top_in, right_in, bottom_in = candidate.window.clip(0, frame.size * 2).tolist()
    box = left_in, top_in, right_in - left_in, bottom_in - top_in
    pixels = Mask(left, top, pixels).within(*box)
    if frame.opaque is not None:
        pixels &= frame.opaque[top_in:bottom_in, left_in:right_in]
    return Mask.tight(pixels, left_in, top_in)


def _is_blank(frame: Frame, mask: Mask) -> bool:
    """Whether its box is of one colour. The network's padding can fake a leaf in a corner."""
    step = 1 + min(mask.pixels.shape) // 16
    _, spread = cv2.meanStdDev(frame.pixels[mask.slices][::step, ::step])
    return bool(spread.max() < MIN_CONTRAST)


def _at_border(mask: Mask, frame: Frame) -> bool:
    x, y, width, height = mask.box
    gap = min(x, y, frame.size[0] - x - width, frame.size[1] - y - height)
    return gap <= 1 + BORDER_SHARE * max(width, height)
