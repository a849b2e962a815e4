"""The camera-to-robot transform, from points that the robot touched."""

from dataclasses import replace

import numpy as np

from midrib.calibration.intrinsics import Residuals
from midrib.core.arrays import Array
from midrib.core.camera import Camera
from midrib.core.errors import MidribError

MIN_PAIRS = 4  # three would fit a mistake too
MIN_SPREAD_MM = 10.0  # root mean square, across the points' longest direction
MAX_SCALE_ERROR = 0.03
MAX_RMS_MM, MAX_ERROR_MM = 2.0, 4.0


def fit_robot(camera: Camera, seen: Array, touched: Array, frame: str) -> tuple[Camera, Residuals]:
    """Both are (pairs, 3) in millimetres: in the camera's frame, and in the robot's."""
    if len(np.unique(touched, axis=0)) < MIN_PAIRS:
        raise MidribError(f"At least {MIN_PAIRS} different points are needed.")
    ours, theirs = seen - seen.mean(0), touched - touched.mean(0)
    if np.linalg.svd(ours, compute_uv=False)[1] < MIN_SPREAD_MM * np.sqrt(len(seen)):
        raise MidribError(
            "The points lie nearly on one line, which leaves the turn about it unknown. "
            "Spread them over the whole tray, and give them in millimetres."
        )
    if abs((scale := np.linalg.norm(theirs) / np.linalg.norm(ours)) - 1) > MAX_SCALE_ERROR:
        raise MidribError(
            f"The robot's points are {scale:.3g} times as far apart as the camera's. "
            "Check that both are in millimetres, and that the pairs match."
        )
    left, _, right = np.linalg.svd(theirs.T @ ours)  # Kabsch
    turn = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    errors = np.linalg.norm(ours @ turn.T - theirs, axis=1)
    if (rms := np.sqrt(np.square(errors).mean())) > MAX_RMS_MM or errors.max() > MAX_ERROR_MM:
        mirrored = np.linalg.norm(ours @ (left @ right).T - theirs, axis=1).max() < MAX_RMS_MM
        raise MidribError(
            "The robot's axes are left-handed. Reverse one of them in the file and in the robot."
            if mirrored
            else f"No rigid motion fits: pair {errors.argmax() + 1} is {errors.max():.1f} mm off."
        )
    shift = touched.mean(0) - turn @ seen.mean(0)
    rows: tuple = tuple(map(tuple, np.vstack([np.c_[turn, shift], (0, 0, 0, 1)]).tolist()))  # type: ignore[type-arg]
    residuals = {"pairs": len(seen), "rms_mm": float(rms), "worst_mm": float(errors.max())}
    residuals |= {
        f"camera_at_{axis}_mm": at for axis, at in zip("xyz", shift.tolist(), strict=True)
    }
    return replace(camera, camera_to_robot=rows, robot_frame=frame), residuals
