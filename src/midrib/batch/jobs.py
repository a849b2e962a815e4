"""What each command does with one photo."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from midrib import api
from midrib.core import defaults
from midrib.core.arrays import Rgb
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.inference.leaves import LeafModel, check_min_score
from midrib.inference.veins import VeinModel
from midrib.io import records
from midrib.io.coco import Record
from midrib.io.provenance import Provenance
from midrib.planning.planner import check_keep
from midrib.reporting import pictures


@dataclass(frozen=True)
class Findings:
    leaves: list[Leaf]
    draw: Callable[[], Rgb]
    details: list[Record] = field(default_factory=list)
    is_photo: bool = True  # exposure and blur mean nothing in a mask


class Job(Protocol):
    name: ClassVar[str]
    details_file: ClassVar[str | None]
    provenance: Provenance

    def __call__(self, frame: Frame) -> Findings: ...


class LeavesJob:
    name: ClassVar[str] = "leaves"
    details_file: ClassVar[str | None] = None

    def __init__(self, model: str, min_score: float) -> None:
        check_min_score(min_score)
        self.model, self.min_score = LeafModel(model), min_score
        self.provenance = _provenance(self.model, None, min_score=min_score)

    def __call__(self, frame: Frame) -> Findings:
        leaves = api.find_leaves(frame, model=self.model, min_score=self.min_score)
        return Findings(leaves, lambda: pictures.draw_leaves(frame, leaves))


class VeinsJob:
    name: ClassVar[str] = "veins"
    details_file: ClassVar[str | None] = "veins.json"

    def __init__(self, model: str, vein_model: str) -> None:
        self.model, self.vein_model = LeafModel(model), VeinModel(vein_model)
        self.provenance = _provenance(self.model, self.vein_model)

    def __call__(self, frame: Frame) -> Findings:
        found = api.find_veins(frame, model=self.model, vein_model=self.vein_model)
        return Findings(
            [leaf for leaf, _ in found],
            lambda: pictures.draw_veins(frame, found),
            [records.veins_record(leaf, veins, frame.size) for leaf, veins in found],
        )


class CutJob:
    name: ClassVar[str] = "cut"
    details_file: ClassVar[str | None] = "cuts.json"

    def __init__(self, model: str, vein_model: str, keep: float) -> None:
        check_keep(keep)
        self.model, self.vein_model, self.keep = LeafModel(model), VeinModel(vein_model), keep
        self.provenance = _provenance(self.model, self.vein_model, keep=keep)

    def __call__(self, frame: Frame) -> Findings:
        plan = api.plan_cuts(frame, self.keep, model=self.model, vein_model=self.vein_model)
        return Findings(
            [planned.leaf for planned in plan.leaves],
            lambda: pictures.draw_plan(frame, plan),
            [records.planned_record(planned) for planned in plan.leaves],
        )


def _provenance(leaves: LeafModel, veins: VeinModel | None, **settings: float) -> Provenance:
    models = {"leaves": leaves.fingerprint} | ({"veins": veins.fingerprint} if veins else {})
    return Provenance(models=models, settings={"min_score": defaults.MIN_SCORE} | settings)
