"""A leaf model, loaded."""

from functools import cached_property
from pathlib import Path

import numpy as np

from midrib.core.errors import MidribError
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.geometry.windows import MASK_WINDOW, WHOLE_WINDOW, enlarged
from midrib.inference import detection
from midrib.inference.card import locate
from midrib.inference.masks import Candidate, settle
from midrib.inference.session import Session, fingerprint

REGIONS_PER_RUN = 64  # bounds memory, however many leaves there are
MIN_BOX_PX = 2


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
        return fingerprint(self._detector, self._masks)

    def find(self, frame: Frame, min_score: float) -> list[Leaf]:
        """The leaves, best first."""
        check_min_score(min_score)
        pixels = frame.pixels if frame.opaque is None else frame.pixels * frame.opaque[..., None]
        look = detection.best_look(self._detector, pixels, self.card.preprocessing)
        return settle(self._segment(look, min_score), frame, min_score)

    def _segment(self, look: detection.Look, min_score: float) -> list[Candidate]:
        sides = look.boxes[:, 2:] - look.boxes[:, :2]
        wanted = np.flatnonzero((look.scores >= min_score) & (sides.min(1) >= MIN_BOX_PX))
        candidates = []
        for start in range(0, len(wanted), REGIONS_PER_RUN):
            chosen = wanted[start : start + REGIONS_PER_RUN]
            boxes = look.boxes[chosen]
            visible, whole, _, quality, cotyledon = self._masks(
                coarse=look.coarse, detail=look.detail, boxes=boxes
            )
            shown = visible.mean((1, 2)) * MASK_WINDOW**2
            hidden = (1 - shown / (whole.mean((1, 2)) * WHOLE_WINDOW**2 + 1e-6)).clip(0, 1)
            windows = enlarged(boxes, MASK_WINDOW) / np.tile(look.zoom, 2)
            facts = np.c_[look.scores[chosen] * quality, cotyledon, hidden].tolist()
            candidates += [
                Candidate(window, grid, *row)
                for window, grid, row in zip(windows, visible, facts, strict=True)
            ]
        return candidates
