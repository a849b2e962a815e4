"""How a vein model learns from a user's photos."""

from dataclasses import replace

import numpy as np

from midrib import api
from midrib.core.errors import MidribError
from midrib.geometry.windows import CLOSE_UP_ZOOM
from midrib.inference.card import Card
from midrib.io import rle
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.rendering.kinds import SceneKind
from midrib.training.sources import Source
from midrib.training.tuning.shrink import shrunk
from midrib.training.tuning.work import Work

LEARNING_RATE = 1e-3
# Their share of the crops. They keep base, tip, kind and the safety checks from being forgotten.
RENDERED = {SceneKind.SEEDLINGS: 0.35, SceneKind.TRAY: 0.1, SceneKind.ROSETTES: 0.05}
SCENES_PER_MINUTE, MAX_SCENES = 25, 1500
LENGTH_OVER_ROOT_OF_AREA = 1.6


def sources(photos: list[LabelledPhoto], card: Card, work: Work, minutes: float) -> list[Source]:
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
