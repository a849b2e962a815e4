"""How a leaf model learns from a user's photos."""

import numpy as np
import torch
from numpy.random import Generator

from midrib.core import defaults
from midrib.core.arrays import Rgb
from midrib.geometry.boxes import typical_side_px
from midrib.inference.card import Card, Preprocessing, locate
from midrib.inference.detection import MAX_ENLARGEMENT
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.rle import measured
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.rendering.kinds import SceneKind
from midrib.training import augment
from midrib.training.export import load_weights
from midrib.training.leaves.crops import Crops
from midrib.training.leaves.task import leaf_task
from midrib.training.schedule import Schedule
from midrib.training.sources import Source
from midrib.training.tuning.course import Course
from midrib.training.tuning.shrink import shrunk
from midrib.training.tuning.work import Work

LEARNING_RATE, WARM_UP_STEPS = 2e-3, 10
CROPS_A_STEP, CROPS_ON_A_GPU, CROP_PX = 4, 16, 320
ZOOM_SPREAD = 0.72, 1.35
RELIGHT_CHANCE = 0.5  # the user's own light is the likeliest
# Their share of the crops. They keep cotyledons, and other crops, from being forgotten.
RENDERED = {
    SceneKind.SEEDLINGS: 0.07,
    SceneKind.CANOPY: 0.04,
    SceneKind.BROADLEAF: 0.02,
    SceneKind.ROSETTES: 0.02,
}
SCENES_PER_MINUTE, MAX_SCENES = 8, 1000
UNHURRIED = {
    "more_looks": [(1.25, True), (0.8, False), (1.0, True)],
    "tolerated_zoom": 1.0,
    "careful_px": 0.0,
}


def course(photos: list[LabelledPhoto], start: str | None, work: Work, minutes: float) -> Course:
    """The default start is the small network, which learns quickest, with more looks at a photo."""
    folder, card = locate(start or defaults.CUT_LEAF_MODEL, "leaves")
    load_weights(network := BCNet(BCNetConfig(**card.config)), folder)
    strides = network.config.strides
    side_px = -(-CROP_PX // strides[-1]) * strides[-1]
    crops = Crops(_sources(photos, card, work, minutes), strides, side_px, recolour=_often_relit)
    count = CROPS_ON_A_GPU if torch.cuda.is_available() else CROPS_A_STEP
    # A helper learns nothing, so it would pull the result back to the old model's.
    own_looks = {} if start and not card.helper else UNHURRIED
    looks = {"helper_looks": [], "score_power": 1.0, **own_looks}
    changes = {"helper": None, "preprocessing": card.preprocessing.model_copy(update=looks)}
    schedule = Schedule(minutes, LEARNING_RATE, warm_up_steps=WARM_UP_STEPS)
    new_card = card.model_copy(update=changes)
    return Course(network, *leaf_task(network, crops, count), schedule, new_card)


def _often_relit(rng: Generator, image: Rgb) -> Rgb:
    return augment.relight(rng, image) if rng.random() < RELIGHT_CHANCE else image


def _sources(photos: list[LabelledPhoto], card: Card, work: Work, minutes: float) -> list[Source]:
    own, weight = [], (1 - sum(RENDERED.values())) / len(photos)
    for number, photo in enumerate(photos):
        low, high = np.multiply(ZOOM_SPREAD, _working_zoom(photo, card.preprocessing))
        small = shrunk(photo, high, work.photo(number))
        factor = photo.size[0] / small.size[0]
        own.append(Source([small], weight, (low * factor, high * factor)))
    return own + work.rendered(RENDERED, min(SCENES_PER_MINUTE * minutes, MAX_SCENES))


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
