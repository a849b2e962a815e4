"""What the user asks of a cut."""

from dataclasses import dataclass

from midrib.core import defaults
from midrib.core.errors import MidribError

KEEP_RANGE = 0.1, 0.9
USUAL_KEEP = 0.5, 2 / 3  # growers remove a third to a half
MAX_BLADE_MM = 1000


@dataclass(frozen=True)
class CutRules:
    keep: float = defaults.KEEP  # the share of the midrib's length to leave on the plant
    may_move: bool = False  # within `USUAL_KEEP`, where the blade is blocked
    blade_mm: float | None = None  # centred on the cut point. None: as wide as the leaf
    margin_mm: float = defaults.MARGIN_MM  # kept clear all around a blade of `blade_mm`

    def __post_init__(self) -> None:
        if not KEEP_RANGE[0] <= self.keep <= KEEP_RANGE[1]:
            raise MidribError(
                "keep is the fraction of the midrib left on the plant, "
                f"from {KEEP_RANGE[0]} to {KEEP_RANGE[1]}, not {self.keep}."
            )
        if self.blade_mm is not None and not 0 < self.blade_mm <= MAX_BLADE_MM:
            raise MidribError(f"A blade is up to {MAX_BLADE_MM} mm long, not {self.blade_mm}.")
        if not 0 <= self.margin_mm <= MAX_BLADE_MM:
            raise MidribError(f"A margin is 0 to {MAX_BLADE_MM} mm, not {self.margin_mm}.")
