"""Samples and the loss for the completion network: leaf outlines, stacked in a known order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor, nn

from midrib.core.arrays import Array, Points
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.geometry.masks import centroid, id_map
from midrib.geometry.windows import leaf_to_crop
from midrib.inference.hidden import SIDE_PX, WINDOW, outline_crop
from midrib.io.labels.photo import LabelledPhoto
from midrib.networks.completion import Completion
from midrib.rendering import noise
from midrib.training import losses
from midrib.training.sources import Batch, stacked

CANVAS_PX, GIRTH_PX = 160, 36
MIN_VISIBLE_SHARE = 0.25
ABOVE_CHANCES = 0.15, 0.64, 0.12, 0.06, 0.03  # that so many leaves lie on it
BELOW_CHANCES = 0.5, 0.22, 0.12, 0.08, 0.04, 0.04
UNFOUND_CHANCE = 0.04  # that a neighbour is no leaf, or one that the leaf model misses
WIRE_CHANCE, BORDER_CHANCE = 0.06, 0.12
MAX_ROUNDING, MAX_WANDER = 0.11, 0.16  # of a found mask: a share of its girth, and of its chance
OVERLAPPING, APART = (0.12, 0.52), (0.55, 1.2)  # between centres, over the sum of two girths
MAX_BYSTANDERS, SCENE_CHANCE = 8, 0.35
LEAF, OTHER = 1, 2

Stack = tuple[Array, Array]  # what shows in each pixel, and where the whole leaf is


@dataclass(frozen=True)
class Stacks:
    species: list[list[Points]]  # outlines of unit area, around the origin
    scenes: list[Stack]
    count: int = 64

    def __call__(self, rng: Generator) -> dict[str, Array]:
        samples = iter(lambda: self._sample(rng), 0)
        return stacked(list(islice(filter(None, samples), self.count)))

    def _sample(self, rng: Generator) -> dict[str, Array] | None:
        if rng.random() < SCENE_CHANCE:
            stack, way = self.scenes[rng.integers(len(self.scenes))], rng.choice([-1, 1], 2)
            ids, whole = (layer[:: way[0], :: way[1]] for layer in stack)
        else:
            ids, whole = _stacked(rng, self.species[rng.integers(len(self.species))])
        ids = _as_found(rng, ids)
        if rng.random() < WIRE_CHANCE:
            ends = rng.normal(CANVAS_PX / 2, 10, 2) + np.outer([-99, 99], rng.normal(size=2))
            cv2.polylines(ids, [ends.astype(np.int32)], False, 0, int(rng.integers(1, 4)))
        if rng.random() < BORDER_CHANCE:
            top = int(CANVAS_PX / 2 - GIRTH_PX * rng.uniform(-0.2, 1))
            ids, whole = ids[top:], whole[top:]
        visible = Mask.tight(ids == LEAF)
        if visible.area_px < MIN_VISIBLE_SHARE * GIRTH_PX**2:
            return None
        view = leaf_to_crop(visible, SIDE_PX, WINDOW)
        hidden = affine.warp((whole & (ids != LEAF)).astype(np.float32), view, (SIDE_PX, SIDE_PX))
        return {"crop": outline_crop(ids.astype(np.uint16), LEAF, view), "hidden": hidden}


def stacks_of(photo: LabelledPhoto) -> Iterator[Stack]:
    """Of a rendered scene's leaves, but for those that the frame cuts."""
    ids = id_map([photo.mask(leaf.segmentation) for leaf in photo.leaves], photo.size)
    for id, leaf in enumerate(photo.leaves, 1):
        whole = photo.mask(leaf.whole_segmentation)
        if whole.area_px == leaf.whole_area_px and whole.area_px > GIRTH_PX**2 / 4:
            zoom, size = GIRTH_PX / np.sqrt(whole.area_px), (CANVAS_PX, CANVAS_PX)
            view = affine.scale(zoom, zoom) @ affine.shift(*CANVAS_PX / 2 / zoom - centroid(whole))
            seen = affine.warp(ids, view, size, interpolation=cv2.INTER_NEAREST)
            kinds = np.where(seen == id, LEAF, OTHER * (seen > 0)).astype(np.uint8)
            yield kinds, affine.warp_mask(whole, view, size) > 0.5


def _stacked(rng: Generator, outlines: list[Points]) -> Stack:
    ids = np.zeros((CANVAS_PX, CANVAS_PX), np.uint8)
    for _ in range(rng.integers(MAX_BYSTANDERS) * (rng.random() < 0.6)):
        _lay(rng, ids, outlines, OTHER, APART)
    for _ in range(rng.choice(len(BELOW_CHANCES), p=BELOW_CHANCES)):
        _lay(rng, ids, outlines, OTHER)
    _lay(rng, ids, outlines, LEAF)
    whole = ids == LEAF
    for _ in range(rng.choice(len(ABOVE_CHANCES), p=ABOVE_CHANCES)):
        _lay(rng, ids, outlines, OTHER)
    return ids, whole


def _lay(
    rng: Generator,
    ids: Array,
    outlines: list[Points],
    value: int,
    gaps: tuple[float, float] = OVERLAPPING,
) -> None:
    girth, centre = float(GIRTH_PX), np.full(2, CANVAS_PX / 2)
    if value == OTHER:
        girth *= np.exp(rng.normal(0, 0.22))
        centre += affine.heading(rng.uniform(0, 7)) * (GIRTH_PX + girth) * rng.uniform(*gaps)
        value *= rng.random() > UNFOUND_CHANCE
    stretch = np.exp(rng.normal(0, 0.06))
    zoom = affine.scale(girth * stretch * rng.choice([-1, 1]), girth / stretch)
    view = affine.turn(rng.uniform(0, 7)) @ zoom @ affine.turn(rng.uniform(0, 7))
    corners = affine.apply(view, outlines[rng.integers(len(outlines))]) + centre
    cv2.fillPoly(ids, [(4 * corners).astype(np.int32)], value, shift=2)


def _as_found(rng: Generator, ids: Array) -> Array:
    """A leaf model rounds the cusps where outlines meet, and its edges wander."""
    rounding_px = GIRTH_PX * rng.uniform(0.01, MAX_ROUNDING)
    wander = MAX_WANDER * rng.random() * noise.blobs(rng, ids.shape, GIRTH_PX / 2)
    own, others = (
        cv2.GaussianBlur((ids == value).astype(np.float32), (0, 0), rounding_px)
        for value in (LEAF, OTHER)
    )
    near = np.minimum(4 * own, 1) * np.minimum(0.4 + 4 * others, 1)
    is_own = own + wander * near > rng.uniform(0.46, 0.54)
    is_other = (others - wander * near > rng.uniform(0.42, 0.58)) & ~is_own
    return is_own.view(np.uint8) + OTHER * is_other.view(np.uint8)


class CompletionObjective(nn.Module):
    def __init__(self, network: Completion) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        logits, hidden = self.network(batch["crop"]).float(), batch["hidden"]
        visible = batch["crop"][..., 0].sum((1, 2)) / 255
        ratio = (logits.sigmoid().sum((1, 2)) + visible) / (hidden.sum((1, 2)) + visible)
        return {
            "cross_entropy": 10 * losses.cross_entropy(logits, hidden).mean(),
            "area": 3 * ratio.log().abs().mean(),
        }
