"""How well cuts were planned."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from midrib.core.cut import Cut, Plan
from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.core.veins import Midrib
from midrib.planning.cut import place_cut

MAX_POSITION_ERROR_PCT = 8.0  # of the midrib's length
MAX_ANGLE_ERROR_DEG = 15.0


@dataclass(frozen=True)
class TrueLeaf:
    mask: Mask
    kind: Kind
    whole: bool
    midrib: Midrib | None  # None where the labeller was not sure of it

    @property
    def is_judged(self) -> bool:
        return self.kind is Kind.COTYLEDON and self.whole and self.midrib is not None


@dataclass
class CutScore:
    """Adds up photos. `counts` holds the cotyledons `judged`, and each verdict's cuts."""

    counts: Counter[str] = field(default_factory=Counter)
    errors: list[tuple[float, float, float]] = field(default_factory=list)

    def add(self, plan: Plan, truth: list[TrueLeaf]) -> None:
        self.counts["judged"] += sum(leaf.is_judged for leaf in truth)
        done: list[TrueLeaf | None] = []
        for planned in plan.leaves:
            if planned.cut and planned.midrib:
                point = np.array([planned.cut.point])
                hit = next((leaf for leaf in truth if leaf.mask.contains(point)[0]), None)
                self.counts[self._verdict(planned.cut, planned.midrib, hit, hit in done)] += 1
                done.append(hit)

    def summary(self) -> dict[str, float]:
        """The counts, and the median errors of the cuts on judged cotyledons."""
        names = "judged", "good", "on_true_leaf", "stray", "misplaced", "on_partial"
        medians = np.median(self.errors, axis=0).round(1).tolist() if self.errors else []
        errors = zip(("position_pct", "angle_deg", "length_pct"), medians, strict=False)
        return {name: float(self.counts[name]) for name in names} | dict(errors)

    def _verdict(self, cut: Cut, midrib: Midrib, hit: TrueLeaf | None, again: bool) -> str:
        if hit is None:
            return "stray"
        if hit.kind is not Kind.COTYLEDON:
            return "on_true_leaf"
        if again:
            return "misplaced"
        if not hit.whole or hit.midrib is None:
            return "unjudged" if hit.whole else "on_partial"
        ideal, length = place_cut(hit.mask, hit.midrib, cut.keep), hit.midrib.length_px
        position = 100 * float(np.linalg.norm(np.subtract(cut.point, ideal.point))) / length
        angle = abs((cut.angle_deg - ideal.angle_deg + 180) % 360 - 180)
        self.errors.append((position, angle, 100 * abs(midrib.length_px / length - 1)))
        good = position <= MAX_POSITION_ERROR_PCT and angle <= MAX_ANGLE_ERROR_DEG
        return "good" if good else "misplaced"
