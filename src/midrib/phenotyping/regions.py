"""Named parts of a photo: pots, plots, or the cells of a tray."""

from dataclasses import dataclass
from string import ascii_uppercase

import cv2
import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.errors import MidribError, UnreadablePhoto
from midrib.core.mask import Mask
from midrib.geometry import masks

Region = tuple[str, Points]  # a name, and an outline measured from the photo's corner
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
MAX_GRID = len(ascii_uppercase), 100
VOTERS = 50  # of a leaf's pixels


@dataclass(frozen=True)
class Layout:
    drawn: list[Region]
    size: tuple[int, int] | None = None  # of the photo that they were drawn on
    grid: tuple[int, int] | None = None  # rows and columns of each region, or of the photo

    def __post_init__(self) -> None:
        if self.grid and not all(
            0 < n <= most for n, most in zip(self.grid, MAX_GRID, strict=True)
        ):
            raise MidribError("A grid has 1 to {} rows and 1 to {} columns.".format(*MAX_GRID))
        if self.grid and (odd := [name for name, outline in self.drawn if len(outline) != 4]):
            raise MidribError(f"A grid needs regions with four corners, unlike '{odd[0]}'.")

    def regions(self, size: tuple[int, int]) -> list[Region]:
        if self.size and self.size != size:
            raise UnreadablePhoto(
                "it is {}x{}, but the regions were drawn on {}x{}".format(*size, *self.size)
            )
        if not self.grid:
            return self.drawn
        trays = self.drawn or [("", UNIT_SQUARE * size)]
        return [cell for tray in trays for cell in _cells(*tray, *self.grid)]


def region_of(mask: Mask, regions: list[Region], boxes: Array) -> str | None:
    """The one that holds most of the leaf, unless most of it is in none."""
    points = (masks.sample_of(mask, VOTERS) + 0.5).astype(np.float32)
    near = (boxes[:, :2] <= points.max(0)).all(1) & (boxes[:, 2:] >= points.min(0)).all(1)
    votes: dict[str, int] = {}
    for name, outline in (regions[index] for index in np.flatnonzero(near)):
        polygon = outline.astype(np.float32)
        inside = sum(cv2.pointPolygonTest(polygon, p, False) >= 0 for p in points.tolist())
        votes[name] = votes.get(name, 0) + inside
    return max(votes, key=votes.__getitem__) if 2 * sum(votes.values()) >= len(points) else None


def boxes_of(regions: list[Region]) -> Array:
    return np.array([[*outline.min(0), *outline.max(0)] for _, outline in regions])


def areas_px(regions: list[Region]) -> dict[str, float]:
    """Outlines that share a name are one region."""
    areas: dict[str, float] = {}
    for name, outline in regions:
        areas[name] = areas.get(name, 0) + cv2.contourArea(outline.astype(np.float32))
    return areas


def _cells(name: str, corners: Points, rows: int, columns: int) -> list[Region]:
    """A1 is at the top left."""
    clockwise = corners[np.argsort(np.angle((corners - corners.mean(0)) @ (1, 1j)))]
    ordered = np.roll(clockwise, -clockwise.sum(1).argmin(), axis=0).astype(np.float32)
    to_photo = cv2.getPerspectiveTransform(UNIT_SQUARE, ordered)
    cells = []
    for row, column in np.ndindex(rows, columns):
        square = (UNIT_SQUARE + np.array([column, row])) / (columns, rows)
        outline = cv2.perspectiveTransform(square[None], to_photo)[0]
        cells.append((f"{name} {ascii_uppercase[row]}{column + 1}".lstrip(), outline))
    return cells
