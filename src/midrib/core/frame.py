"""A photo, ready to be measured."""

from dataclasses import dataclass, field

from midrib.core.arrays import Array, Rgb


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Rgb = field(repr=False)  # upright, at full size
    opaque: Array | None = field(default=None, repr=False)  # None: every pixel is

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]
