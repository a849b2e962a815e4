"""A leaf model, loaded."""

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from midrib.core import defaults
from midrib.core.errors import MidribError
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.inference import detection
from midrib.inference.card import locate
from midrib.inference.hidden import Canopy
from midrib.inference.looks import Network
from midrib.inference.masks import Candidate, settle
from midrib.inference.segmentation import are_weak, segment
from midrib.inference.session import Session, fingerprint
from midrib.inference.surroundings import Surroundings

REGIONS_PER_RUN = 64  # bounds memory, however many leaves there are


def check_min_score(min_score: float) -> None:
    if not 0 <= min_score <= 1:
        raise MidribError(f"The minimum score runs from 0 to 1, not {min_score}.")


class LeafModel:
    def __init__(self, model: str | Path) -> None:
        folder, self.card = locate(model, "leaves")
        self._network = Network(folder)
        self._helper = Network(locate(self.card.helper, "leaves")[0]) if self.card.helper else None
        self._completion = Session(locate(defaults.WHOLE_MODEL, "whole")[0] / "whole.onnx")

    @cached_property
    def fingerprint(self) -> str:
        networks = filter(None, (self._network, self._helper))
        graphs = (graph for network in networks for graph in (network.detector, network.masks))
        return fingerprint(self.card, *graphs, self._completion)

    def find(self, frame: Frame, min_score: float) -> list[Leaf]:
        """The leaves, best first."""
        check_min_score(min_score)
        pixels = frame.pixels if frame.opaque is None else frame.pixels * frame.opaque[..., None]
        survey = detection.survey(self._network, pixels, self.card.preprocessing, self._helper)
        leaves = settle(self._candidates(survey, min_score), frame, min_score)
        canopy = Canopy(self._completion, Surroundings.of(pixels, [leaf.mask for leaf in leaves]))
        return [replace(leaf, complete=partial(canopy.complete, leaf.id)) for leaf in leaves]

    def _candidates(self, survey: detection.Survey, min_score: float) -> list[Candidate]:
        """A weak box never makes a sure leaf, so by default the mask head is spared it."""
        wanted, sure = self.card.preprocessing, defaults.MIN_SCORE
        power = wanted.score_power
        boxes, scores = survey.pool(min(min_score, sure) ** (1 / power))
        weak = are_weak(boxes, scores, sure ** (1 / power))
        candidates = []
        for chosen, ceiling in ((~weak, 1), (weak & (min_score < sure), sure - 1e-4)):
            indices = np.flatnonzero(chosen)
            for start in range(0, len(indices), REGIONS_PER_RUN):
                run = indices[start : start + REGIONS_PER_RUN]
                for found in segment(survey, boxes[run], scores[run], wanted.careful_px):
                    candidates.append(replace(found, score=min(found.score**power, ceiling)))
        return candidates
