"""Names for the arrays in signatures."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Points = NDArray[Any]  # (count, 2): x right, y down, (0, 0) the centre of the top-left pixel
Rgb = NDArray[Any]  # (height, width, 3), uint8
Point = tuple[float, float]
