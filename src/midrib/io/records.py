"""Results as the plain records that the output files hold."""

from typing import Any

import numpy as np

from midrib.core.cut import Cut, PlannedLeaf, Reason, Skip
from midrib.core.leaf import Leaf
from midrib.core.veins import Midrib, Veins
from midrib.io import coco, rle
from midrib.io.coco import Record


def leaf_record(leaf: Leaf, size: tuple[int, int]) -> Record:
    """A COCO annotation."""
    return coco.annotation(leaf.mask, coco.LEAF["id"], *size) | {
        "score": round(leaf.score, 4),
        "leaf_id": leaf.id,
        "touches_border": leaf.touches_border,
    }


def veins_record(leaf: Leaf, veins: Veins, size: tuple[int, int]) -> Record:
    return {
        "id": leaf.id,
        **_midrib_record(veins.midrib),
        "reason": None if veins.midrib else Reason.NO_MIDRIB,
        "direction_confidence": round(veins.direction_confidence, 4),
        "main_vein": rle.encode(veins.main, *size),
        "branch_veins": rle.encode(veins.branches, *size),
    }


def planned_record(planned: PlannedLeaf) -> Record:
    return {
        "id": planned.id,
        "kind": planned.kind,
        "seedling": planned.seedling,
        "confidence": round(planned.confidence, 4),
        "unchecked": False,
        **_outcome_record(planned.outcome, planned.midrib),
    }


def unchecked_record(id: int, outcome: Cut | Skip, midrib: Midrib | None) -> Record:
    """Of a bare main vein, which says nothing of its leaf."""
    unknown = dict.fromkeys(["kind", "seedling", "confidence"])
    return {"id": id, **unknown, "unchecked": True, **_outcome_record(outcome, midrib)}


def _outcome_record(outcome: Cut | Skip, midrib: Midrib | None) -> Record:
    return {
        "decision": outcome.decision,
        "reason": None if isinstance(outcome, Cut) else outcome.reason,
        **_midrib_record(midrib),
        "length_mm": None,
        "length_mm_reason": "no_depth",
        "cut": _cut_record(outcome) if isinstance(outcome, Cut) else None,
    }


def _midrib_record(midrib: Midrib | None) -> Record:
    return {
        "midrib": _rounded(midrib.points) if midrib else None,
        "length_px": _rounded(midrib.length_px) if midrib else None,
    }


def _cut_record(cut: Cut) -> Record:
    return {
        "point": _rounded(cut.point),
        "angle_deg": _rounded(cut.angle_deg),
        "blade": _rounded(cut.blade),
        "keep": cut.keep,
    }


def _rounded(value: Any) -> Any:
    return np.round(np.asarray(value, float), 2).tolist()
