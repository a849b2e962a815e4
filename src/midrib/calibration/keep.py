"""The kept fraction's offset, from measured cuts (section 3.4 of the pumpkin paper)."""

from dataclasses import replace

import numpy as np

from midrib.calibration.intrinsics import Residuals
from midrib.core.arrays import Array
from midrib.core.camera import MAX_KEEP_OFFSET, Camera
from midrib.core.errors import MidribError

MIN_CUTS = 5
MAX_DOUBT = 0.03  # the offset's standard error


def fit_keep(
    camera: Camera, planned: Array, kept_mm: Array, removed_mm: Array
) -> tuple[Camera, Residuals]:
    """`planned` holds each cut's own `keep`, which includes any earlier offset."""
    if len(planned) < MIN_CUTS:
        raise MidribError(f"At least {MIN_CUTS} measured cuts are needed, not {len(planned)}.")
    if min(kept_mm.min(), removed_mm.min(), planned.min()) <= 0 or planned.max() >= 1:
        raise MidribError("Lengths must be above 0, and keep between 0 and 1.")
    shortfalls = planned - kept_mm / (kept_mm + removed_mm)
    offset, scatter = float(shortfalls.mean()), float(shortfalls.std(ddof=1))
    if abs(offset) > MAX_KEEP_OFFSET or scatter / np.sqrt(len(planned)) > MAX_DOUBT:
        raise MidribError(
            f"The cuts are {offset:+.2f} of the length off, give or take {scatter:.2f}. "
            "No offset should mend that: check the measurements and the robot's calibration."
        )
    residuals = {"cuts": len(planned), "offset": offset, "scatter": scatter}
    return replace(camera, keep_offset=round(offset, 4)), residuals
