"""What the planner decides."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar

from midrib.core.arrays import Point
from midrib.core.camera import Vector
from midrib.core.frame import Gauge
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
    NO_DEPTH = "no_depth"
    BLADE_BLOCKED = "blade_blocked"
    BLADE_TOO_SHORT = "blade_too_short"


@dataclass(frozen=True)
class Pose:
    """The three directions are unit vectors: blade = tip x normal."""

    point_mm: Vector
    blade_direction: Vector
    leaf_normal: Vector  # on the camera's side
    tip_direction: Vector  # along the midrib, towards the part that is removed
    frame: str = field(default="camera", kw_only=True)


@dataclass(frozen=True)
class Cut:
    decision: ClassVar[str] = "cut"
    point: Point
    angle_deg: float  # of the midrib there, towards the tip: left 0, up +90
    blade: tuple[Point, Point]  # perpendicular to the midrib, across the whole leaf
    keep: float  # the share of the midrib's length that stays on the plant
    removed_area_px: int | None = None
    removed_area_mm2: float | None = None
    removed_fraction: float | None = None  # of the leaf's visible area
    camera: Pose | None = None
    robot: Pose | None = None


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
    length_mm: float | None = None  # of the midrib
    pitch_deg: float | None = None  # of the midrib, from depth: positive if the tip is nearer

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
    gauge: Gauge | None = None

    @property
    def cuts(self) -> list[Cut]:
        return [leaf.cut for leaf in self.leaves if leaf.cut]
