"""One run of the detector over a photo, at one scale, in tiles if it is large."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine, boxes
from midrib.geometry.orientation import Orientation
from midrib.inference.session import Session

SIDE_MULTIPLE_PX = 32
MIN_SIDE_PX = 64
MAX_TILE_PX, TILE_MARGIN_PX = 896, 96
MIN_BOX_PX = 2
MIN_CELL_SCORE = 0.2


class Network:
    """The two graphs of a leaf network."""

    def __init__(self, folder: Path) -> None:
        self.detector = Session(folder / "detector.onnx")
        self.masks = Session(folder / "masks.onnx")


@dataclass(frozen=True)
class Look:
    network: Network
    orientation: Orientation
    view: Array  # maps boxes in the photo to the working image
    boxes: Array  # in the photo; one for each likely cell
    scores: Array
    ranks: Array  # scores, lowered for cells far from their box's centre
    coarse: Array
    detail: Array

    @property
    def zoom(self) -> float:
        return affine.magnification(self.view)

    def segment(self, in_photo: Array) -> tuple[Array, Array]:
        """Each box's grid of chances; and its quality and kind as a row."""
        own = boxes.moved(in_photo, self.view).astype(np.float32)
        visible, quality, cotyledon = self.network.masks(
            coarse=self.coarse, detail=self.detail, boxes=own
        )
        return self.orientation.undo_grids(visible), np.c_[quality, cotyledon]


def look_at(network: Network, photo: Rgb, zoom: float, orientation: Orientation) -> Look:
    size = np.array(photo.shape[1::-1])
    working = np.maximum(np.rint(size * zoom / SIDE_MULTIPLE_PX) * SIDE_MULTIPLE_PX, MIN_SIDE_PX)
    image = orientation.of_image(affine.resize(photo, (int(working[0]), int(working[1]))))
    scores, centerness, found, *features = _tiled(network.detector, image)
    view = orientation.matrix(*working) @ affine.scale(*working / size)
    found = boxes.moved(found, affine.inverse(view))
    return Look(network, orientation, view, found, scores, scores * np.sqrt(centerness), *features)


def _tiled(detector: Session, image: Rgb) -> list[Array]:
    """The detector's outputs for likely cells. A box belongs to the tile that holds its centre."""
    cells: list[Array] = []
    layers: tuple[list[Array], ...] = [], []  # the pieces of the coarse and the detail map
    rows, columns = map(_spans, image.shape[:2])
    for (top, bottom), (left, right) in product(rows, columns):
        corner = np.maximum(np.array([left, top]) - TILE_MARGIN_PX, 0)
        tile = image[corner[1] : bottom + TILE_MARGIN_PX, corner[0] : right + TILE_MARGIN_PX]
        scores, centerness, found, *features = detector(image=tile[None])
        found = found.clip(0, np.tile(tile.shape[1::-1], 2)) + np.tile(corner, 2)
        centres, sides = (found[:, :2] + found[:, 2:]) / 2, found[:, 2:] - found[:, :2]
        own = (centres >= (left, top)) & (centres < (right, bottom)) & (sides >= MIN_BOX_PX)
        cells.append(np.c_[scores, centerness, found][own.all(1) & (scores >= MIN_CELL_SCORE)])
        for pieces, layer in zip(layers, features, strict=True):
            stride = len(tile) // layer.shape[2]
            (x0, y0), (x1, y1) = (np.array([[left, top], [right, bottom]]) - corner) // stride
            pieces.append(layer[..., y0:y1, x0:x1])
    table, across = np.concatenate(cells), len(columns)
    maps = (
        np.block([pieces[start : start + across] for start in range(0, len(pieces), across)])
        for pieces in layers
    )
    return [table[:, 0], table[:, 1], table[:, 2:], *maps]


def _spans(length_px: int) -> list[tuple[int, int]]:
    """Splits a side evenly into parts that fit a tile, with their margins."""
    count = np.ceil((length_px - 2 * TILE_MARGIN_PX) / (MAX_TILE_PX - 2 * TILE_MARGIN_PX))
    cuts = np.rint(np.linspace(0, length_px / SIDE_MULTIPLE_PX, max(1, int(count)) + 1))
    return list(pairwise((cuts * SIDE_MULTIPLE_PX).astype(int).tolist()))
