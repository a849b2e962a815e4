"""A vein model, loaded."""

from functools import cached_property, partial
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from midrib.core.arrays import Array
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.core.mask import Mask
from midrib.core.veins import VeinClass, Veins
from midrib.geometry import affine
from midrib.geometry.windows import CLOSE_UP_ZOOM, leaf_to_crop
from midrib.inference.card import locate
from midrib.inference.frame_veins import frame_classes
from midrib.inference.landmarks import read_midrib
from midrib.inference.session import Session, fingerprint
from midrib.inference.vein_masks import VeinMap, snapped, vein_masks
from midrib.planning.midrib import veins_from_classes

CROPS_PER_RUN = 16
CLOSE_UP_STEP = 0.7  # of a crop's side


class VeinModel:
    def __init__(self, model: str | Path) -> None:
        folder, self.card = locate(model, "veins")
        self._session, self._side = Session(folder / "veins.onnx"), self.card.preprocessing.side_px
        self._helper = VeinModel(self.card.helper) if self.card.helper else None
        self.sees_frames = self.card.preprocessing.view == "frame"

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.card, *(model._session for model in (self, self._helper) if model))

    def find(self, frame: Frame, leaves: list[Leaf], close_ups: bool = False) -> dict[int, Veins]:
        """Each leaf's veins, by leaf id. `close_ups` finds the fine veins of large leaves too."""
        if not self.sees_frames:
            return self._in_crops(frame, leaves, close_ups)
        classes = self.classes(frame)
        judged = self._helper.find(frame, leaves) if self._helper else {}
        return {leaf.id: veins_from_classes(leaf, classes, judged.get(leaf.id)) for leaf in leaves}

    def classes(self, frame: Frame) -> Array:
        """A `VeinClass` for each pixel, from a model that `sees_frames`."""
        return frame_classes(self._session, frame, self._side)

    def _in_crops(self, frame: Frame, leaves: list[Leaf], close_ups: bool) -> dict[int, Veins]:
        veins = {}
        for start in range(0, len(leaves), CROPS_PER_RUN):
            chosen = leaves[start : start + CROPS_PER_RUN]
            views = [leaf_to_crop(leaf.mask, self._side) for leaf in chosen]
            crops = [
                leaf_crop(frame, leaf.mask, view, self._side)
                for leaf, view in zip(chosen, views, strict=True)
            ]
            for leaf, view, classes, heatmaps, facts in zip(
                chosen, views, *self._session(crops=np.stack(crops)), strict=True
            ):
                midrib, direction = read_midrib(classes[VeinClass.MAIN], heatmaps, view)
                found = VeinMap(1 - classes[VeinClass.BACKGROUND], view)
                zoom = min(1 / affine.magnification(view), CLOSE_UP_ZOOM[1])
                if close_ups and zoom >= CLOSE_UP_ZOOM[0]:
                    found = self._look_closely(frame, leaf.mask, round(zoom * self._side))
                    midrib = midrib and snapped(midrib, found.along(midrib))
                draw = partial(vein_masks, leaf.mask, found, midrib)
                veins[leaf.id] = Veins(draw, midrib, direction, *facts.tolist())
        return veins

    def _look_closely(self, frame: Frame, blade: Mask, side_px: int) -> VeinMap:
        """Blends overlapping tiles of a larger crop."""
        view, tile = leaf_to_crop(blade, side_px), self._side
        crop = leaf_crop(frame, blade, view, side_px)
        count = 1 + int(np.ceil((side_px - tile) / (CLOSE_UP_STEP * tile)))
        spans = [slice(s, s + tile) for s in np.linspace(0, side_px - tile, count).astype(int)]
        tiles = [place for place in product(spans, spans) if crop[place][..., 3].any()]
        ramp = np.hanning(tile + 2)[1:-1].astype(np.float32)
        total, weights = np.zeros((2, side_px, side_px), np.float32)
        if tiles:
            classes, *_ = self._session(crops=np.stack([crop[place] for place in tiles]))
            for place, background in zip(tiles, classes[:, VeinClass.BACKGROUND], strict=True):
                total[place] += (1 - background) * np.outer(ramp, ramp)
                weights[place] += np.outer(ramp, ramp)
        return VeinMap(total / (weights + 1e-9), view)


def leaf_crop(frame: Frame, blade: Mask, view: Array, side_px: int) -> Array:
    """RGB, and the leaf's mask."""
    size = (side_px, side_px)
    crop = cv2.cvtColor(affine.warp_smoothly(frame.pixels, view, size), cv2.COLOR_RGB2RGBA)
    crop[..., 3] = (affine.warp_mask(blade, view, size) > 0.5) * np.uint8(255)
    return crop
