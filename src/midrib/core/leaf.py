"""A leaf found in a photo."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from midrib.core.mask import Mask


class Kind(StrEnum):
    COTYLEDON = "cotyledon"  # of a cucurbit
    TRUE_LEAF = "true_leaf"  # any other leaf, weeds included

    @classmethod
    def likelier(cls, cotyledon_probability: float) -> "Kind":
        return cls.COTYLEDON if cotyledon_probability >= 0.5 else cls.TRUE_LEAF


class Grade(StrEnum):
    """How much of a leaf is hidden, as in the cucumber paper."""

    UPPER = "upper"
    MIDDLE = "middle"
    INCOMPLETE = "incomplete"

    @classmethod
    def of(cls, hidden_fraction: float) -> "Grade":
        if hidden_fraction < 0.2:
            return cls.UPPER
        return cls.MIDDLE if hidden_fraction <= 0.6 else cls.INCOMPLETE


@dataclass(frozen=True)
class Whole:
    """A leaf as if nothing lay on it, as far as the photo reaches. It is an estimate."""

    mask: Mask
    hidden_fraction: float
    covered_by: tuple[int, ...]  # the ids of the leaves on top of it

    @property
    def grade(self) -> Grade:
        return Grade.of(self.hidden_fraction)


@dataclass(frozen=True)
class Leaf:
    id: int  # from 1, unique within the photo
    mask: Mask  # the visible part
    score: float  # 0 to 1: falls with doubt that it is a leaf, and with doubt about its mask
    cotyledon_probability: float
    touches_border: bool
    complete: Callable[[], Whole] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def whole(self) -> Whole:
        """Worked out on first use."""
        return self.complete() if self.complete else Whole(self.mask, 0.0, ())
