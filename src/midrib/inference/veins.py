"""A vein model, loaded."""

from functools import cached_property
from pathlib import Path

import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.errors import MidribError
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.core.mask import Mask
from midrib.core.veins import VeinClass, Veins
from midrib.geometry import affine
from midrib.geometry.windows import leaf_to_crop
from midrib.inference.card import locate
from midrib.inference.session import Session, fingerprint
from midrib.planning.midrib import trace

CROPS_PER_RUN = 16
PEAK_RADIUS_CELLS = 2
MIN_MAIN_CHANCE = 0.1  # of a pixel that helps to place the midrib
LANDMARK_WEIGHT_PX = 15  # an inner landmark counts as this many main-vein pixels
MIN_VEIN_CHANCE = 0.4


class VeinModel:
    def __init__(self, model: str | Path) -> None:
        folder, self.card = locate(model, "veins")
        if self.card.preprocessing.view != "leaf":
            raise MidribError(f"'{model}' sees whole photos, but only leaf crops are supported.")
        self._session = Session(folder / "veins.onnx")

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.card, self._session)

    def find(self, frame: Frame, leaves: list[Leaf]) -> dict[int, Veins]:
        """Each leaf's veins, by leaf id."""
        side, veins = self.card.preprocessing.side_px, {}
        for start in range(0, len(leaves), CROPS_PER_RUN):
            chosen = leaves[start : start + CROPS_PER_RUN]
            views = [leaf_to_crop(leaf.mask, side) for leaf in chosen]
            crops = np.empty((len(chosen), side, side, 4), np.uint8)
            for crop, leaf, view in zip(crops, chosen, views, strict=True):
                crop[..., :3] = affine.warp_smoothly(frame.pixels, view, (side, side))
                crop[..., 3] = (affine.warp_mask(leaf.mask, view, (side, side)) > 0.5) * 255
            for leaf, view, *outputs in zip(
                chosen, views, *self._session(crops=crops), strict=True
            ):
                veins[leaf.id] = _decode(leaf.mask, np.linalg.inv(view), *outputs)
        return veins


def _decode(blade: Mask, to_photo: Array, classes: Array, heatmaps: Array, facts: Array) -> Veins:
    main, branch = classes[VeinClass.MAIN], classes[VeinClass.BRANCH]
    stride = len(main) / heatmaps.shape[1]
    landmarks = np.array([_peak(heatmap) for heatmap in heatmaps])
    marks = affine.apply(to_photo, (landmarks + 0.5) * stride - 0.5)

    likely = main > MIN_MAIN_CHANCE
    pixels = affine.apply(to_photo, np.argwhere(likely)[:, ::-1])
    weights = np.r_[main[likely] ** 2, np.full(len(marks) - 2, LANDMARK_WEIGHT_PX)]
    midrib = trace(marks[0], marks[-1], np.vstack([pixels, marks[1:-1]]), weights)

    to_box, size = affine.shift(-blade.x, -blade.y) @ to_photo, blade.box[2:]
    main, branch = (affine.warp((c * 255).astype(np.uint8), to_box, size) for c in (main, branch))
    is_vein = (main.astype(np.uint16) + branch > 255 * MIN_VEIN_CHANCE) & blade.pixels
    main_mask = Mask.tight(is_vein & (main >= branch), blade.x, blade.y)
    branch_mask = Mask.tight(is_vein & (main < branch), blade.x, blade.y)
    return Veins(main_mask, branch_mask, midrib, _direction(heatmaps, landmarks), *facts.tolist())


def _peak(heatmap: Array) -> Array:
    """The centre of mass around the highest cell, as x and y."""
    peak = np.unravel_index(heatmap.argmax(), heatmap.shape)
    top, left = (max(int(index) - PEAK_RADIUS_CELLS, 0) for index in peak)
    near = heatmap[top : peak[0] + PEAK_RADIUS_CELLS + 1, left : peak[1] + PEAK_RADIUS_CELLS + 1]
    x, y = (near.sum(axis) @ np.arange(near.shape[1 - axis]) / near.sum() for axis in (0, 1))
    return np.array([left + x, top + y])


def _direction(heatmaps: Array, landmarks: Points) -> float:
    """How much of the base's and the tip's heatmap lies at its own end: the lesser of the two."""
    (dx, dy), (x, y) = landmarks[-1] - landmarks[0], (landmarks[-1] + landmarks[0]) / 2
    cells = np.arange(heatmaps.shape[1])
    tip_half = (cells - x) * dx + (cells[:, None] - y) * dy > 0
    return min(float(heatmaps[0][~tip_half].sum()), float(heatmaps[-1][tip_half].sum()), 1.0)
