"""What the planner decides."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from midrib.core.arrays import Point
from midrib.core.leaf import Kind, Leaf
from midrib.core.veins import Midrib, Veins


class Reason(StrEnum):
    TRUE_LEAF = "true_leaf"
    TOO_SMALL = "too_small"
    OUT_OF_FRAME = "out_of_frame"
    ALREADY_TRIMMED = "already_trimmed"
    OCCLUDED = "occluded"
    NO_MIDRIB = "no_midrib"
    BASE_AMBIGUOUS = "base_ambiguous"
    LOW_CONFIDENCE = "low_confidence"
    BLADE_BLOCKED = "blade_blocked"


@dataclass(frozen=True)
class Cut:
    decision: ClassVar[str] = "cut"
    point: Point
    angle_deg: float  # of the midrib there, towards the tip: left 0, up +90
    blade: tuple[Point, Point]  # perpendicular to the midrib, across the whole leaf
    keep: float  # the share of the midrib's length that stays on the plant


@dataclass(frozen=True)
class Skip:
    decision: ClassVar[str] = "skip"
    reason: Reason


@dataclass(frozen=True)
class PlannedLeaf:
    leaf: Leaf
    veins: Veins | None  # None for a leaf that is plainly no cotyledon
    kind: Kind
    seedling: int | None
    confidence: float  # that this is a whole cotyledon whose base is known
    outcome: Cut | Skip

    @property
    def id(self) -> int:
        return self.leaf.id

    @property
    def midrib(self) -> Midrib | None:
        return self.veins.midrib if self.veins else None

    @property
    def cut(self) -> Cut | None:
        return self.outcome if isinstance(self.outcome, Cut) else None

    @property
    def reason(self) -> Reason | None:
        return self.outcome.reason if isinstance(self.outcome, Skip) else None

    @property
    def decision(self) -> str:
        return self.outcome.decision


@dataclass(frozen=True)
class Plan:
    leaves: list[PlannedLeaf]

    @property
    def cuts(self) -> list[Cut]:
        return [leaf.cut for leaf in self.leaves if leaf.cut]
