"""Calibration boards: drawing them, and finding their corners in a photo."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2 import aruco

from midrib.core.arrays import Array, Points, Rgb
from midrib.core.errors import MidribError

DICTIONARY = aruco.getPredefinedDictionary(aruco.DICT_4X4_1000)
MARKER_SHARE = 0.72  # of a square's side
SQUARES_RANGE, SQUARE_MM_RANGE = (4, 40), (1, 500)
MIN_CORNERS = 12


@dataclass(frozen=True)
class View:
    on_board_mm: Array  # (corners, 3)
    in_photo: Points


@dataclass(frozen=True)
class Board:
    squares: tuple[int, int]  # across and down
    square_mm: float
    plain: bool = False  # a chessboard, in place of ChArUco

    def __post_init__(self) -> None:
        if not SQUARES_RANGE[0] <= min(self.squares) <= max(self.squares) <= SQUARES_RANGE[1]:
            raise MidribError("A board has {} to {} squares a side.".format(*SQUARES_RANGE))
        if not SQUARE_MM_RANGE[0] <= self.square_mm <= SQUARE_MM_RANGE[1]:
            raise MidribError("A square is {} to {} mm wide.".format(*SQUARE_MM_RANGE))

    def picture(self, square_px: int) -> Array:
        """With a white margin of half a square."""
        if self.plain:
            squares = np.indices(self.squares[::-1]).sum(0) % 2 * 255
            pattern = squares.astype(np.uint8).repeat(square_px, 0).repeat(square_px, 1)
        else:
            pattern = self._charuco().generateImage([n * square_px for n in self.squares])
        return np.pad(pattern, square_px // 2, constant_values=255)

    def find(self, pixels: Rgb) -> View | None:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        inner = self.squares[0] - 1, self.squares[1] - 1
        grid = np.indices((1, *inner[::-1])).reshape(3, -1).T[:, ::-1] * self.square_mm
        if self.plain:
            found, corners = cv2.findChessboardCornersSB(grey, inner, flags=cv2.CALIB_CB_ACCURACY)
            return View(grid, corners.reshape(-1, 2)) if found else None
        corners, ids, *_ = aruco.CharucoDetector(self._charuco()).detectBoard(grey)
        if (
            ids is None
            or len(ids) < MIN_CORNERS
            or self._charuco().checkCharucoCornersCollinear(ids)
        ):
            return None
        return View(grid[ids.ravel().astype(int)], corners.reshape(-1, 2))

    def _charuco(self) -> aruco.CharucoBoard:
        return aruco.CharucoBoard(self.squares, 1, MARKER_SHARE, DICTIONARY)


def marker_picture(side_px: int) -> Array:
    """One marker with a white margin, for a scale."""
    return np.pad(DICTIONARY.generateImageMarker(0, side_px), side_px // 3, constant_values=255)
