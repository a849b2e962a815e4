"""Results as the plain records that the output files hold."""

from typing import Any

import numpy as np

from midrib.core.arrays import Array
from midrib.core.cut import Cut, PlannedLeaf, Pose, Reason, Skip
from midrib.core.frame import Gauge
from midrib.core.leaf import Leaf
from midrib.core.mask import Mask
from midrib.core.veins import Midrib, VeinClass, Veins
from midrib.io import coco, rle
from midrib.io.coco import Record


def leaf_record(leaf: Leaf, size: tuple[int, int]) -> Record:
    """A COCO annotation."""
    return coco.annotation(leaf.mask, coco.LEAF["id"], *size) | {
        "score": round(leaf.score, 4),
        "leaf_id": leaf.id,
        "touches_border": leaf.touches_border,
    }


def whole_record(leaf: Leaf, size: tuple[int, int]) -> Record:
    """What a COCO annotation gains from the leaf's hidden part."""
    whole = leaf.whole
    return {
        "whole_segmentation": rle.encode(whole.mask, *size),
        "whole_area": whole.mask.area_px,
        "hidden_fraction": round(whole.hidden_fraction, 3),
        "covered_by": whole.covered_by,
        "grade": whole.grade,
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


def classes_record(classes: Array) -> Record:
    """A whole photo's veins, as if they were one leaf's."""
    kinds = {"main_vein": VeinClass.MAIN, "branch_veins": VeinClass.BRANCH}
    size = classes.shape[::-1]
    return {name: rle.encode(Mask.tight(classes == kind), *size) for name, kind in kinds.items()}


def planned_record(planned: PlannedLeaf, gauge: Gauge | None = None) -> Record:
    lack = Reason.NO_DEPTH if planned.seedling or not gauge else planned.reason
    return {
        "id": planned.id,
        "kind": planned.kind,
        "seedling": planned.seedling,
        "confidence": round(planned.confidence, 4),
        "unchecked": False,
        **_outcome_record(planned.outcome, planned.midrib),
        "length_mm": _rounded(planned.length_mm),
        "length_mm_reason": lack if planned.length_mm is None else None,
        "pitch_deg": _rounded(planned.pitch_deg),
    }


def unchecked_record(id: int, outcome: Cut | Skip, midrib: Midrib | None) -> Record:
    """Of a bare main vein, which says nothing of its leaf."""
    unknown = dict.fromkeys(["kind", "seedling", "confidence", "length_mm", "pitch_deg"])
    known = {"unchecked": True, "length_mm_reason": Reason.NO_DEPTH}
    return {"id": id, **unknown, **known, **_outcome_record(outcome, midrib)}


def _outcome_record(outcome: Cut | Skip, midrib: Midrib | None) -> Record:
    return {
        "decision": outcome.decision,
        "reason": None if isinstance(outcome, Cut) else outcome.reason,
        **_midrib_record(midrib),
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
        "removed_area_px": cut.removed_area_px,
        "removed_area_mm2": _rounded(cut.removed_area_mm2),
        "removed_fraction": _rounded(cut.removed_fraction, 3),
        "camera": _pose_record(cut.camera),
        "robot": _pose_record(cut.robot),
    }


def _pose_record(pose: Pose | None) -> Record | None:
    if not pose:
        return None
    directions = "blade_direction", "leaf_normal", "tip_direction"
    return {"frame": pose.frame, "point_mm": _rounded(pose.point_mm)} | {
        name: _rounded(getattr(pose, name), 5) for name in directions
    }


def _rounded(value: Any, digits: int = 2) -> Any:
    return None if value is None else np.round(np.asarray(value, float), digits).tolist()
