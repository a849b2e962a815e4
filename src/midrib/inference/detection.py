"""Runs the detector at the scales that suit the photo's leaves, and pools its boxes."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine, boxes
from midrib.inference.card import Preprocessing
from midrib.inference.session import Session

SIDE_MULTIPLE_PX = 32
MIN_SIDE_PX = 64
MAX_WORKING_PX = 1600**2
MAX_ENLARGEMENT = 2.0
MAX_TRIES = 3
CLOSER_IF_EMPTY = 1.8
SAME_ZOOM = 1.16  # a smaller change is not worth another look
MIN_BOX_PX = 2
MIN_CELL_SCORE = 0.2
SURE_SCORE = 0.55
SAME_BOX_OVERLAP = 0.66  # IoU
CENTRAL_RANK = 0.85  # rank over score of a cell near its box's centre; others score less


@dataclass(frozen=True)
class Look:
    """The detector's view of a photo at one scale."""

    zoom: Array  # working pixels per photo pixel, for each of a box's four numbers
    mirror_width_px: int | None  # the photo's width, if it was seen mirrored
    boxes: Array  # in the photo; one for each likely cell
    scores: Array
    ranks: Array  # scores, lowered for cells far from their box's centre
    coarse: Array
    detail: Array

    def own(self, in_photo: Array) -> Array:
        """Boxes as this look saw them."""
        if self.mirror_width_px:
            in_photo = boxes.mirrored(in_photo, self.mirror_width_px)
        return (in_photo * self.zoom).astype(np.float32)


def survey(detector: Session, photo: Rgb, wanted: Preprocessing) -> list[Look]:
    """Looks at the whole photo, then closer or further if its leaves are small or large."""
    area = photo.shape[0] * photo.shape[1]
    closest = min(MAX_ENLARGEMENT, np.sqrt(MAX_WORKING_PX / area))
    zoom = min(wanted.side_px / np.sqrt(area), closest)
    best = _look(detector, photo, zoom)
    for _ in range(MAX_TRIES - 1):
        better = min(zoom * _correction(best, zoom, wanted), closest)
        if 1 / SAME_ZOOM < better / zoom < SAME_ZOOM:
            break
        zoom, best = better, _look(detector, photo, better)
    return [best] + [
        _look(detector, photo, min(zoom * factor, closest * SAME_ZOOM), mirrored)
        for factor, mirrored in wanted.more_looks
    ]


def pool(looks: list[Look], min_score: float) -> tuple[Array, Array]:
    """One box a leaf, averaged over the cells that agree on it, and its mean score over looks."""
    found = np.concatenate([look.boxes for look in looks])
    scores = np.concatenate([look.scores for look in looks])
    ranks = np.concatenate([look.ranks for look in looks])
    source = np.repeat(np.arange(len(looks)), [len(look.scores) for look in looks])
    pooled = []
    for leader, voters in boxes.clusters(found, ranks, min_score * CENTRAL_RANK, SAME_BOX_OVERLAP):
        votes, best_of_look = ranks[voters] ** 2, np.zeros(len(looks))
        np.maximum.at(best_of_look, source[voters], scores[voters])
        score = min(best_of_look.sum() / len(looks), ranks[leader] / CENTRAL_RANK)
        if score >= min_score:
            pooled.append([*(votes @ found[voters] / votes.sum()), score])
    table = np.reshape(pooled, (-1, 5))
    return table[:, :4], table[:, 4]


def _correction(look: Look, zoom: float, wanted: Preprocessing) -> float:
    """The factor that would bring the typical leaf, by area, into the model's best range."""
    sure, _ = pool([look], SURE_SCORE)
    if not len(sure) or not wanted.leaf_px:
        return 1.0 if len(sure) else CLOSER_IF_EMPTY
    areas = boxes.areas(sure)
    typical = zoom * np.sqrt(np.quantile(areas, 0.5, weights=areas, method="inverted_cdf"))
    return float(np.clip(typical, *wanted.leaf_px) / typical)


def _look(detector: Session, photo: Rgb, zoom: float, mirrored: bool = False) -> Look:
    size = np.array(photo.shape[1::-1])
    working = np.maximum(np.rint(size * zoom / SIDE_MULTIPLE_PX) * SIDE_MULTIPLE_PX, MIN_SIDE_PX)
    image = affine.resize(photo, (int(working[0]), int(working[1])))
    scores, centerness, found, *features = detector(
        image=(cv2.flip(image, 1) if mirrored else image)[None]
    )
    found, zooms = found.clip(0, np.tile(working, 2)), np.tile(working / size, 2)
    likely = (scores >= MIN_CELL_SCORE) & (found[:, 2:] - found[:, :2] >= MIN_BOX_PX).all(1)
    found, width = found[likely] / zooms, int(size[0]) if mirrored else None
    ranks = scores[likely] * np.sqrt(centerness[likely])
    return Look(
        zooms,
        width,
        boxes.mirrored(found, width) if width else found,
        scores[likely],
        ranks,
        *features,
    )
