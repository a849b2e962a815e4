"""A leaf model, loaded."""

from functools import cached_property
from pathlib import Path

import numpy as np

from midrib.core.arrays import Array
from midrib.core.errors import MidribError
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.geometry.windows import MASK_WINDOW, WHOLE_WINDOW, enlarged
from midrib.inference import detection
from midrib.inference.card import locate
from midrib.inference.masks import Candidate, settle
from midrib.inference.session import Session, fingerprint

QUALITY_POWER = 3  # the mask's expected IoU ranks leaves better than the detector does
MIN_SCORE_FOR_MORE_LOOKS = 0.17
REGIONS_PER_RUN = 64  # bounds memory, however many leaves there are


def check_min_score(min_score: float) -> None:
    if not 0 <= min_score <= 1:
        raise MidribError(f"The minimum score runs from 0 to 1, not {min_score}.")


class LeafModel:
    def __init__(self, model: str | Path) -> None:
        folder, self.card = locate(model, "leaves")
        self._detector, self._masks = (
            Session(folder / "detector.onnx"),
            Session(folder / "masks.onnx"),
        )

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.card, self._detector, self._masks)

    def find(self, frame: Frame, min_score: float) -> list[Leaf]:
        """The leaves, best first."""
        check_min_score(min_score)
        pixels = frame.pixels if frame.opaque is None else frame.pixels * frame.opaque[..., None]
        looks = detection.survey(self._detector, pixels, self.card.preprocessing)
        boxes, scores = detection.pool(looks, min_score)
        candidates = []
        for start in range(0, len(boxes), REGIONS_PER_RUN):
            chosen = slice(start, start + REGIONS_PER_RUN)
            candidates += self._segment(looks, boxes[chosen], scores[chosen])
        return settle(candidates, frame, min_score)

    def _segment(self, looks: list[detection.Look], boxes: Array, scores: Array) -> list[Candidate]:
        """Averages the mask head's outputs over the looks."""
        visible, whole, quality, cotyledon = means = self._run(looks[0], boxes)
        promising = scores * quality**QUALITY_POWER >= MIN_SCORE_FOR_MORE_LOOKS
        if promising.any():
            for count, look in enumerate(looks[1:], 2):
                for mean, output in zip(means, self._run(look, boxes[promising]), strict=True):
                    mean[promising] += (output - mean[promising]) / count
        shown = visible.mean((1, 2)) * MASK_WINDOW**2 / (whole * WHOLE_WINDOW**2 + 1e-6)
        facts = np.c_[scores * quality**QUALITY_POWER, cotyledon, (1 - shown).clip(0, 1)].tolist()
        return [
            Candidate(window, grid, *row)
            for window, grid, row in zip(enlarged(boxes, MASK_WINDOW), visible, facts, strict=True)
        ]

    def _run(self, look: detection.Look, boxes: Array) -> tuple[Array, Array, Array, Array]:
        visible, whole, _, quality, cotyledon = self._masks(
            coarse=look.coarse, detail=look.detail, boxes=look.own(boxes)
        )
        visible = visible[..., ::-1] if look.mirror_width_px else visible
        return visible, whole.mean((1, 2)), quality, cotyledon
