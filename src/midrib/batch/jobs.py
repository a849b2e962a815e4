"""What each command does with one frame. A job holds settings only, so a worker can be sent it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import ClassVar, Protocol

from midrib import api
from midrib.core import defaults
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.core.rules import CutRules
from midrib.core.veins import Veins
from midrib.inference.leaves import check_min_score
from midrib.io import records
from midrib.io.coco import Record
from midrib.io.provenance import Provenance
from midrib.reporting import pictures
from midrib.reporting.overlay import Overlay


@dataclass(frozen=True)
class Findings:
    leaves: list[Leaf]
    draw: Callable[[], Overlay]
    details: list[Record] = field(default_factory=list)
    veins: dict[int, Veins] = field(default_factory=dict)  # to be measured, by leaf id
    is_photo: bool = True  # exposure and blur mean nothing in a mask


class Job(Protocol):
    name: ClassVar[str]

    def provenance(self) -> Provenance: ...

    def __call__(self, frame: Frame) -> Findings: ...


@dataclass(frozen=True)
class LeavesJob:
    name: ClassVar[str] = "leaves"
    model: str
    min_score: float = defaults.MIN_SCORE

    def provenance(self) -> Provenance:
        check_min_score(self.min_score)
        return _provenance(self.model, None, min_score=self.min_score)

    def __call__(self, frame: Frame) -> Findings:
        leaves = api.find_leaves(frame, model=self.model, min_score=self.min_score)
        return Findings(leaves, lambda: pictures.draw_leaves(frame, {f.id: f.mask for f in leaves}))


@dataclass(frozen=True)
class VeinsJob:
    name: ClassVar[str] = "veins"
    model: str
    vein_model: str

    def provenance(self) -> Provenance:
        return _provenance(self.model, self.vein_model)

    def __call__(self, frame: Frame) -> Findings:
        found = api.find_veins(frame, model=self.model, vein_model=self.vein_model)
        return Findings(
            [leaf for leaf, _ in found],
            lambda: pictures.draw_veins(frame, found),
            [records.veins_record(leaf, veins, frame.size) for leaf, veins in found],
            {leaf.id: veins for leaf, veins in found},
        )


@dataclass(frozen=True)
class CutJob:
    name: ClassVar[str] = "cut"
    model: str
    vein_model: str
    rules: CutRules

    def provenance(self) -> Provenance:
        return _provenance(self.model, self.vein_model, **asdict(self.rules))

    def __call__(self, frame: Frame) -> Findings:
        models = {"model": self.model, "vein_model": self.vein_model}
        plan = api.plan_cuts(frame, **asdict(self.rules), **models)  # type: ignore[arg-type]
        return Findings(
            [planned.leaf for planned in plan.leaves],
            lambda: pictures.draw_plan(frame, plan),
            [records.planned_record(planned, plan.gauge) for planned in plan.leaves],
        )


def _provenance(leaves: str, veins: str | None, **settings: float) -> Provenance:
    models = {"leaves": api.loaded("leaves", leaves).fingerprint}
    models |= {"veins": api.loaded("veins", veins).fingerprint} if veins else {}
    return Provenance(models=models, settings={"min_score": defaults.MIN_SCORE} | settings)
