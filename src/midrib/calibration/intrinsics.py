"""A camera's intrinsics, and a plane in front of it, from views of a board."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from midrib.calibration.board import View
from midrib.core.arrays import Array
from midrib.core.camera import Camera, Plane
from midrib.core.errors import MidribError
from midrib.geometry import projection

Residuals = dict[str, float]

MIN_VIEWS = 5
MIN_TILT_SPREAD_DEG = 15  # between two views; parallel ones can't tell focal length from distance
MAX_FOCAL_DOUBT = 0.01  # its standard deviation, as a share
MIN_SPAN = 0.5  # of each side of the photo, covered by the corners of all views
MAX_RMS = 0.0015  # of the photo's long side: one pixel at 640x480


def fit_intrinsics(views: list[View], size: tuple[int, int]) -> tuple[Camera, Residuals]:
    if len(views) < MIN_VIEWS:
        raise MidribError(
            f"The board was found in {len(views)} photos, and {MIN_VIEWS} are needed. "
            "Check --squares, and --chessboard if it has no markers."
        )
    boards = [view.on_board_mm.astype(np.float32) for view in views]
    corners = [view.in_photo.astype(np.float32) for view in views]
    rms_px, matrix, lens, turns, _, doubts, *_ = cv2.calibrateCameraExtended(
        boards,
        corners,
        size,
        None,
        None,
        flags=cv2.CALIB_FIX_K3,  # type: ignore[call-overload]
    )
    normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
    spread_deg = np.degrees(np.arccos(np.abs(normals @ normals.T).min().clip(0, 1)))
    if spread_deg < MIN_TILT_SPREAD_DEG or not doubts[0, 0] < MAX_FOCAL_DOUBT * matrix[0, 0]:
        raise MidribError("The photos don't fix the focal length. Tilt the board in several ways.")
    if (np.ptp(np.vstack(corners), axis=0) / size).min() < MIN_SPAN:
        raise MidribError("The board covers too little of the view. Show it near each edge too.")
    _check_fit(rms_px, size)
    (fx, _, cx), (_, fy, cy), _ = matrix.tolist()
    camera = Camera(fx, fy, cx, cy, None, tuple(lens.ravel().tolist()), *size)
    return camera, {"photos": len(views), "rms_px": rms_px, "fx_deviation_px": float(doubts[0, 0])}


def fit_plane(
    camera: Camera, view: View, size: tuple[int, int], height_mm: float
) -> tuple[Camera, Residuals]:
    """The plane `height_mm` above the board."""
    place, rms_px = board_in_camera(camera, view, size)
    origin, along_z = place(np.array([[0, 0, 0], [0, 0, 1]]))
    normal = (along_z - origin) * np.sign(origin[2] - along_z[2])
    point = place(view.on_board_mm).mean(0) + height_mm * normal
    residuals = {
        "rms_px": rms_px,
        "distance_mm": float(-point @ normal),
        "tilt_deg": float(np.degrees(np.arccos(-normal[2]))),
    }
    return replace(camera, plane=Plane(tuple(point.tolist()), tuple(normal.tolist()))), residuals


def board_in_camera(
    camera: Camera, view: View, size: tuple[int, int]
) -> tuple[Callable[[Array], Array], float]:
    """What takes points of the board to the camera's frame, and the fit's error in pixels."""
    board, lens = view.on_board_mm.astype(float), np.array(camera.distortion, float)
    _, turn, shift = cv2.solvePnP(board, view.in_photo, projection.matrix_of(camera), lens)

    def place(points: Array) -> Array:
        return points @ cv2.Rodrigues(turn)[0].T + shift.T

    errors = projection.project(camera, place(board)) - view.in_photo
    _check_fit(rms_px := float(np.sqrt(np.square(errors).sum(1).mean())), size)
    return place, rms_px


def _check_fit(rms_px: float, size: tuple[int, int]) -> None:
    if not rms_px <= MAX_RMS * max(size):
        raise MidribError(
            f"The corners are {rms_px:.1f} pixels off the best fit. "
            "The board must be flat and sharp, and the zoom and focus fixed."
        )
