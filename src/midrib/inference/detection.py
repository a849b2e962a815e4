"""Runs the detector at the scale that suits the photo's leaves."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.geometry import affine
from midrib.inference.card import Preprocessing
from midrib.inference.session import Session

SIDE_MULTIPLE_PX = 32
MIN_SIDE_PX = 64
MAX_WORKING_PX = 1600**2
MAX_ENLARGEMENT = 2.0
MIN_CANDIDATE_SCORE = 0.05
SURE_SCORE = 0.45
MAX_BOX_OVERLAP = 0.6  # IoU
MIN_VOTER_OVERLAP = 0.7  # IoU
LOOKS = 3


@dataclass(frozen=True)
class Look:
    """The detector's view of a photo at one scale."""

    zoom: Array  # working pixels per photo pixel, along x and y
    boxes: Array  # corners, in working pixels
    scores: Array
    coarse: Array
    detail: Array


def best_look(detector: Session, photo: Rgb, wanted: Preprocessing) -> Look:
    """Looks at the whole photo, and again closer or further if its leaves are small or large."""
    area = photo.shape[0] * photo.shape[1]
    closest = min(MAX_ENLARGEMENT, np.sqrt(MAX_WORKING_PX / area))
    zoom = min(wanted.side_px / np.sqrt(area), closest)
    for _ in range(LOOKS):
        seen = look(detector, photo, zoom)
        better = min(zoom * _correction(seen, wanted), closest)
        if abs(np.log(better / zoom)) < 0.15:
            break
        zoom = better
    return seen


def _correction(seen: Look, wanted: Preprocessing) -> float:
    sure = seen.boxes[seen.scores >= SURE_SCORE]
    if not len(sure):
        return 1.8
    assert wanted.leaf_px
    sizes = np.sqrt((sure[:, 2:] - sure[:, :2]).prod(1))
    typical = np.quantile(sizes, 0.5, weights=sizes**2, method="inverted_cdf")
    return float(np.clip(typical, *wanted.leaf_px) / typical)


def look(detector: Session, photo: Rgb, zoom: float) -> Look:
    size = np.array(photo.shape[1::-1])
    working = np.maximum(np.rint(size * zoom / SIDE_MULTIPLE_PX) * SIDE_MULTIPLE_PX, MIN_SIDE_PX)
    image = affine.resize(photo, (int(working[0]), int(working[1])))
    scores, centerness, boxes, coarse, detail = detector(image=image[None])
    likely = scores >= MIN_CANDIDATE_SCORE
    boxes = boxes[likely].clip(0, np.tile(working, 2).astype(np.float32))
    boxes, scores = _distinct(boxes, scores[likely], centerness[likely])
    return Look(working / size, boxes, scores, coarse, detail)


def _distinct(boxes: Array, scores: Array, centerness: Array) -> tuple[Array, Array]:
    """Keeps one box a leaf, averaged with those that agree with it."""
    rank = scores * np.sqrt(centerness)
    sides = boxes[:, 2:] - boxes[:, :2]
    kept = cv2.dnn.NMSBoxes(np.c_[boxes[:, :2], sides], rank, 0, MAX_BOX_OVERLAP)  # type: ignore[arg-type]
    merged, areas = np.empty((len(kept), 5), np.float32), sides[:, 0] * sides[:, 1]
    left, top, right, bottom = np.ascontiguousarray(boxes.T)
    for row, index in enumerate(kept):
        x0, y0, x1, y1 = boxes[index]
        shared = np.maximum(np.minimum(right, x1) - np.maximum(left, x0), 0)
        shared *= np.maximum(np.minimum(bottom, y1) - np.maximum(top, y0), 0)
        voters = np.flatnonzero(shared >= MIN_VOTER_OVERLAP * (areas + areas[index] - shared))
        votes = rank[voters] ** 2
        merged[row] = *(votes @ boxes[voters] / votes.sum()), scores[index]
    return merged[:, :4], merged[:, 4]
