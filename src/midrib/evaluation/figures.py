"""What the scorers share."""

from collections.abc import Sequence

import numpy as np

Figures = dict[str, float | None]  # None where there was nothing to measure


def percent(part: float, whole: float) -> float | None:
    return 100 * float(part) / float(whole) if whole else None


def mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def median(values: Sequence[float]) -> float | None:
    return float(np.median(values)) if len(values) else None
