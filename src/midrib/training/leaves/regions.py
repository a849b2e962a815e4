"""What the mask heads should predict in one region."""

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.core.leaf import Kind
from midrib.geometry import affine
from midrib.geometry.windows import MASK_WINDOW, WHOLE_WINDOW, box_to_grid, enlarged
from midrib.io.labels.photo import LabelledPhoto
from midrib.training.leaves.owners import FIRST_LEAF, IGNORED, UNLABELLED, owners_of

SUPERSAMPLING = 3
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def jittered(rng: Generator, box: Array) -> Array:
    """A true box, made as wrong as a detected one."""
    error = rng.normal(0, 0.045 if rng.random() < 0.8 else 0.13, 4).clip(-0.3, 0.3)
    return np.asarray(box + error * np.tile(box[2:] - box[:2], 2), np.float32)


def bilayer_targets(
    photo: LabelledPhoto, view: Array, owner: int, box: Array, side: int
) -> dict[str, Array]:
    """`view` maps the photo to the training crop, in which `box` lies."""
    seen = _owners_in(photo, _to_grid(view, box, MASK_WINDOW, side), side)
    leaf = _coverage(seen == owner)
    neighbours = _coverage((seen >= FIRST_LEAF) & (seen != owner))
    kind = photo.leaves[owner - FIRST_LEAF].kind
    return {
        "occludee": np.stack([leaf, _boundary(leaf)]),
        "occluder": np.stack([neighbours, _boundary(neighbours)]),
        "occluder_known": 1 - _coverage((seen == IGNORED) | (seen == UNLABELLED))[None],
        "cotyledon": np.array(np.nan if kind is None else kind is Kind.COTYLEDON, np.float32),
    }


def whole_leaf_targets(
    photo: LabelledPhoto, view: Array, owner: int, box: Array, side: int
) -> Array | None:
    """The whole leaf and the leaves that lie on it, if the labels say."""
    segmentation = photo.leaves[owner - FIRST_LEAF].whole_segmentation
    if segmentation is None:
        return None
    to_grid, whole = _to_grid(view, box, WHOLE_WINDOW, side), photo.mask(segmentation)
    covering = np.unique(owners_of(photo)[whole.slices][whole.pixels])
    above = np.isin(_owners_in(photo, to_grid, side), covering[covering > owner])
    fine = affine.warp_mask(whole, to_grid, (side * SUPERSAMPLING,) * 2)
    return np.stack([_coverage(fine), _coverage(above)])


def _to_grid(view: Array, box: Array, window: float, side: int) -> Array:
    return np.asarray(box_to_grid(enlarged(box[None], window)[0], side * SUPERSAMPLING) @ view)


def _owners_in(photo: LabelledPhoto, to_grid: Array, side: int) -> Array:
    size = (side * SUPERSAMPLING,) * 2
    return affine.warp(owners_of(photo), to_grid, size, interpolation=cv2.INTER_NEAREST)


def _coverage(fine: Array) -> Array:
    size = (len(fine) // SUPERSAMPLING,) * 2
    return cv2.resize(fine.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def _boundary(mask: Array) -> Array:
    return cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, CROSS)
