"""Names for the arrays in signatures, and the length along a line of points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Points = NDArray[Any]  # (count, 2): x right, y down, (0, 0) the centre of the top-left pixel
Rgb = NDArray[Any]  # (height, width, 3), uint8
Point = tuple[float, float]


def arc_of(line: Array) -> Array:
    """Each point's distance from the first, along the line."""
    steps = line[1:] - line[:-1]
    return np.concatenate([[0.0], np.sqrt(np.vecdot(steps, steps)).cumsum()])
