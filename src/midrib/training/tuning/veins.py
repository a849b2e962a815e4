"""How a vein model learns from a user's photos."""

from dataclasses import replace

import numpy as np

from midrib import api
from midrib.core import defaults
from midrib.core.errors import MidribError
from midrib.geometry.windows import CLOSE_UP_ZOOM
from midrib.inference.card import Card, locate
from midrib.io import rle
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.model import DREFormer
from midrib.rendering.kinds import SceneKind
from midrib.training.export import load_weights
from midrib.training.schedule import Schedule
from midrib.training.sources import Source
from midrib.training.tuning.course import Course
from midrib.training.tuning.shrink import shrunk
from midrib.training.tuning.work import Work
from midrib.training.veins.batches import VeinBatches
from midrib.training.veins.frames import FrameBatches, FrameObjective
from midrib.training.veins.objective import VeinObjective

LEARNING_RATE = 1e-3
FRAMES_A_STEP = 4
# Their share of the crops. They keep base, tip, kind and the safety checks from being forgotten.
RENDERED = {SceneKind.SEEDLINGS: 0.35, SceneKind.TRAY: 0.1, SceneKind.ROSETTES: 0.05}
SCENES_PER_MINUTE, MAX_SCENES = 25, 1500
LENGTH_OVER_ROOT_OF_AREA = 1.6


def course(photos: list[LabelledPhoto], start: str | None, work: Work, minutes: float) -> Course:
    folder, card = locate(start or defaults.VEIN_MODEL, "veins")
    load_weights(network := DREFormer(DREFormerConfig(**card.config)), folder)
    side_px, schedule = network.config.side_px, Schedule(minutes, LEARNING_RATE, warm_up_steps=20)
    if card.preprocessing.view == "frame":
        frames = FrameBatches(traced(photos), side_px, FRAMES_A_STEP)
        return Course(network, FrameObjective(network), frames, schedule, card)
    crops = VeinBatches(_sources(photos, card, work, minutes), side_px)
    return Course(network, VeinObjective(network), crops, schedule, card)


def traced(photos: list[LabelledPhoto]) -> list[LabelledPhoto]:
    if not any(photo.has_veins for photo in photos):
        raise MidribError("A whole-frame model needs labelled veins in the training photos.")
    return [photo for photo in photos if photo.has_veins]


def _sources(photos: list[LabelledPhoto], card: Card, work: Work, minutes: float) -> list[Source]:
    own, closest_px = [], card.preprocessing.side_px * CLOSE_UP_ZOOM[1]
    for number, photo in enumerate(map(_with_leaves, photos)):
        if photo.leaves:
            area_px = np.median([leaf.area_px for leaf in photo.leaves])
            length_px = LENGTH_OVER_ROOT_OF_AREA * np.sqrt(area_px)
            own.append(shrunk(photo, closest_px / length_px, work.photo(number)))
    if not own:
        raise MidribError("No leaf was found around the veins. Outline the leaves too.")
    rendered = work.rendered(RENDERED, min(SCENES_PER_MINUTE * minutes, MAX_SCENES))
    return [Source(own, 1 - sum(RENDERED.values())), *rendered]


def _with_leaves(photo: LabelledPhoto) -> LabelledPhoto:
    """Where only veins are labelled, the leaves that hold them are model-labelled."""
    if photo.leaves or not photo.has_veins:
        return photo
    veins = photo.mask(rle.union(photo.main_veins + photo.branch_veins, *photo.size))
    masks = [leaf.mask for leaf in api.find_leaves(photo.path) if leaf.mask.overlap_px(veins)]
    return replace(
        photo, leaves=[LabelledLeaf(rle.encode(m, *photo.size), m.area_px) for m in masks]
    )
