"""What the mask heads should predict in one region."""

import cv2
import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.core.leaf import Kind
from midrib.geometry import affine
from midrib.geometry.windows import MASK_WINDOW, box_to_grid, enlarged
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
    fine = side * SUPERSAMPLING
    to_grid = box_to_grid(enlarged(box[None], MASK_WINDOW)[0], fine) @ view
    seen = affine.warp(owners_of(photo), to_grid, (fine, fine), interpolation=cv2.INTER_NEAREST)
    leaf = _coverage(seen == owner)
    neighbours = _coverage((seen >= FIRST_LEAF) & (seen != owner))
    kind = photo.leaves[owner - FIRST_LEAF].kind
    return {
        "occludee": np.stack([leaf, _boundary(leaf)]),
        "occluder": np.stack([neighbours, _boundary(neighbours)]),
        "occluder_known": 1 - _coverage((seen == IGNORED) | (seen == UNLABELLED))[None],
        "cotyledon": np.array(np.nan if kind is None else kind is Kind.COTYLEDON, np.float32),
    }


def _coverage(fine: Array) -> Array:
    size = (len(fine) // SUPERSAMPLING,) * 2
    return cv2.resize(fine.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def _boundary(mask: Array) -> Array:
    return cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, CROSS)
