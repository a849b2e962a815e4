"""How a leaf model learns from a user's photos."""

import numpy as np

from midrib.geometry.boxes import typical_side_px
from midrib.inference.card import Card, Preprocessing
from midrib.inference.detection import MAX_ENLARGEMENT
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.rle import measured
from midrib.rendering.kinds import SceneKind
from midrib.training.sources import Source
from midrib.training.tuning.shrink import shrunk
from midrib.training.tuning.work import Work

LEARNING_RATE = 1.5e-3
ZOOM_SPREAD = 0.72, 1.35
# Their share of the crops. They keep the leaf's kind and its hidden part from being forgotten.
RENDERED = {
    SceneKind.SEEDLINGS: 0.1,
    SceneKind.CANOPY: 0.07,
    SceneKind.BROADLEAF: 0.04,
    SceneKind.ROSETTES: 0.04,
}
SCENES_PER_MINUTE, MAX_SCENES = 12, 1000
LOOK_IN_PLACE_OF_HELPER = 0.75, True


def sources(photos: list[LabelledPhoto], card: Card, work: Work, minutes: float) -> list[Source]:
    own, weight = [], (1 - sum(RENDERED.values())) / len(photos)
    for number, photo in enumerate(photos):
        low, high = np.multiply(ZOOM_SPREAD, _working_zoom(photo, card.preprocessing))
        small = shrunk(photo, high, work.photo(number))
        factor = photo.size[0] / small.size[0]
        own.append(Source([small], weight, (low * factor, high * factor)))
    return own + work.rendered(RENDERED, min(SCENES_PER_MINUTE * minutes, MAX_SCENES))


def without_helper(card: Card) -> Card:
    """The helper learns nothing, so it would pull the result back to the old model's."""
    if not card.helper:
        return card
    looks = {"helper_looks": [], "more_looks": [LOOK_IN_PLACE_OF_HELPER]}
    preprocessing = card.preprocessing.model_copy(update=looks)
    return card.model_copy(update={"helper": None, "preprocessing": preprocessing})


def _working_zoom(photo: LabelledPhoto, wanted: Preprocessing) -> float:
    """The scale at which the model will see such a photo."""
    zoom = wanted.side_px / np.sqrt(np.prod(photo.size))
    if photo.leaves and wanted.leaf_px:
        boxes = np.array(
            [measured(leaf.segmentation, *photo.size)["bbox"] for leaf in photo.leaves]
        )
        typical = typical_side_px(boxes[:, 2] * boxes[:, 3])
        zoom = np.clip(typical * zoom, *wanted.leaf_px) / typical
    return float(min(zoom, MAX_ENLARGEMENT))
