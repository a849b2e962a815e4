"""How an area changes over a season."""

from dataclasses import dataclass, field

import numpy as np

from midrib.core.arrays import Array

MAX_POINTS = 200


@dataclass
class Curve:
    """Takes any number of points in constant memory."""

    count: int = 0
    first: tuple[float, float] = (0, 0)
    last: tuple[float, float] = (0, 0)
    largest: float = 0
    _kept: list[tuple[float, float]] = field(default_factory=list)
    _stride: int = 1
    _sums: Array = field(default_factory=lambda: np.zeros(5))

    def add(self, day: float, area: float) -> None:
        self.first, self.last = self.first if self.count else (day, area), (day, area)
        if self.count % self._stride == 0:
            self._kept.append(self.last)
        if len(self._kept) > MAX_POINTS:
            self._kept, self._stride = self._kept[::2], 2 * self._stride
        self.count, self.largest = self.count + 1, max(self.largest, area)
        if area > 0:
            x, y = day - self.first[0], np.log(area)
            self._sums += 1, x, y, x * x, x * y

    @property
    def points(self) -> Array:
        """An even sample, by day."""
        return np.array(sorted({*self._kept, self.last}))

    @property
    def relative_rate(self) -> float | None:
        """The least-squares slope of the log of the area."""
        n, x, y, xx, xy = self._sums
        return float((n * xy - x * y) / (n * xx - x * x)) if n * xx - x * x > 1e-12 else None
