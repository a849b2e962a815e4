"""What about a photo may spoil its results."""

import cv2
import numpy as np

from midrib.core.errors import UnreadablePhoto
from midrib.core.frame import Frame, are_readings
from midrib.geometry import affine

SAMPLE_SIDE_PX = 512
BLOWN_LEVEL, MAX_BLOWN_SHARE = 250, 0.3
DARK_LEVEL = 45  # that even the brightest hundredth stays under
MIN_GREEN_TO_RED = 0.55  # under white light, even bare soil in terracotta is above it
MIN_BLUE_TO_RED = 0.3
MIN_SHARPNESS = 0.25  # of the strongest edges: the share of their slope that a slight blur takes
MIN_DEPTH_SHARE = 0.05  # of a depth map that holds readings


def warnings(frame: Frame) -> list[str]:
    zoom = min(1.0, SAMPLE_SIDE_PX / max(frame.size))
    size = max(1, int(frame.size[0] * zoom)), max(1, int(frame.size[1] * zoom))
    sample = affine.resize(frame.pixels, size)
    grey = cv2.cvtColor(sample, cv2.COLOR_RGB2GRAY)
    red, green, blue = cv2.mean(sample)[:3]
    soft = cv2.GaussianBlur(grey, (0, 0), 1.5)
    slope, soft_slope = (
        np.percentile(cv2.morphologyEx(g, cv2.MORPH_GRADIENT, np.ones((2, 2)))[::2, ::2], 99.5)
        for g in (grey, soft)
    )
    found = {
        "overexposed": (grey >= BLOWN_LEVEL).mean() > MAX_BLOWN_SHARE,
        "underexposed": np.percentile(sample[::4, ::4], 99) < DARK_LEVEL,
        "colour_cast": green < MIN_GREEN_TO_RED * max(red, blue) or blue < MIN_BLUE_TO_RED * red,
        "blurred": soft_slope >= (1 - MIN_SHARPNESS) * slope,
    }
    return [name for name, applies in found.items() if applies]


def check_fit_for_machine(frame: Frame, found: list[str], has_leaves: bool) -> None:
    """`found` are its warnings. An empty belt has no sharp edge, so blur needs leaves."""
    faults = [w for w in found if w.endswith("exposed") or (w == "blurred" and has_leaves)]
    if frame.depth is not None:
        has_readings = are_readings(frame.depth[::4, ::4]).mean() > MIN_DEPTH_SHARE
        faults += ["without depth readings"] * (not has_readings)
    if faults:
        raise UnreadablePhoto(f"The frame is {' and '.join(faults)}.")
