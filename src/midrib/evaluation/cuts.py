"""How well cuts were planned. Predictions are the leaves of `cuts.json`."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.core.veins import Midrib
from midrib.evaluation.figures import Figures, median, percent
from midrib.io.coco import Record
from midrib.io.labels.photo import LabelledPhoto
from midrib.planning.cut import chord_at, place_cut

MAX_POSITION_ERROR_PCT = 8.0  # of the midrib's length
MAX_ANGLE_ERROR_DEG = 15.0
WRONG = "on_true_leaf", "stray", "misplaced"
ERRORS = "position_pct", "angle_deg", "length_pct"


@dataclass(frozen=True)
class TrueLeaf:
    mask: Mask
    kind: Kind | None
    whole: bool
    midrib: Midrib | None  # None where the labeller was not sure of it

    @property
    def is_judged(self) -> bool:
        return self.kind is Kind.COTYLEDON and self.whole and self.midrib is not None


@dataclass
class CutScore:
    """Of one photo. `counts` holds the cotyledons `judged`, and each verdict's cuts."""

    counts: Counter[str] = field(default_factory=Counter)
    errors: list[tuple[float, float, float]] = field(default_factory=list)
    cuts: list[Record] = field(default_factory=list)


def true_leaves(photo: LabelledPhoto) -> list[TrueLeaf]:
    return [
        TrueLeaf(
            photo.mask(leaf.segmentation),
            leaf.kind,
            leaf.is_whole is not False,
            None if leaf.midrib is None else Midrib(leaf.midrib),
        )
        for leaf in photo.leaves
    ]


def score_cuts(truth: list[TrueLeaf], planned: list[Record]) -> CutScore:
    score = CutScore(cuts=[leaf for leaf in planned if leaf["cut"]])
    score.counts["judged"] = sum(leaf.is_judged for leaf in truth)
    done: list[TrueLeaf | None] = []
    for leaf in score.cuts:
        point = np.array([leaf["cut"]["point"]])
        hit = next((true for true in truth if true.mask.contains(point)[0]), None)
        score.counts[_verdict(leaf, hit, hit in done, score.errors)] += 1
        done.append(hit)
    return score


def cut_figures(photos: list[CutScore]) -> Figures:
    """The counts, and the median errors of the cuts on judged cotyledons."""
    counts = sum((photo.counts for photo in photos), Counter[str]())
    errors = [error for photo in photos for error in photo.errors]
    wrong, cuts = sum(counts[name] for name in WRONG), sum(len(photo.cuts) for photo in photos)
    return (
        {name: counts[name] for name in ("judged", "good", *WRONG, "on_partial")}
        | {"good_pct": percent(counts["good"], counts["judged"]), "wrong_pct": percent(wrong, cuts)}
        | {name: median([error[n] for error in errors]) for n, name in enumerate(ERRORS)}
    )


def turn_deg(one: float, other: float) -> float:
    return (one - other + 180) % 360 - 180


def _verdict(
    leaf: Record, hit: TrueLeaf | None, again: bool, errors: list[tuple[float, float, float]]
) -> str:
    if hit is None:
        return "stray"
    if hit.kind is not Kind.COTYLEDON:
        return "on_true_leaf"
    if again:
        return "misplaced"
    if not hit.whole or hit.midrib is None:
        return "unjudged" if hit.whole else "on_partial"
    cut, length = leaf["cut"], hit.midrib.length_px
    ideal = place_cut(
        hit.mask, chord_at(hit.midrib, cut["keep"], None), cut["keep"], hit.midrib.length_px
    )
    position = 100 * float(np.linalg.norm(np.subtract(cut["point"], ideal.point))) / length
    angle = abs(turn_deg(cut["angle_deg"], ideal.angle_deg))
    errors.append((position, angle, 100 * abs(leaf["length_px"] / length - 1)))
    good = position <= MAX_POSITION_ERROR_PCT and angle <= MAX_ANGLE_ERROR_DEG
    return "good" if good else "misplaced"
