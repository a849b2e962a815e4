"""Tiles, scales and edges, with stand-ins for the networks."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from midrib.geometry.boxes import moved
from midrib.geometry.orientation import Orientation
from midrib.inference.card import Preprocessing
from midrib.inference.detection import survey
from midrib.inference.edges import sharpened
from midrib.inference.looks import MAX_TILE_PX, SIDE_MULTIPLE_PX, look_at

orientations = st.builds(Orientation, st.booleans(), st.booleans(), st.booleans())


class Spots:
    """Finds white squares of 12 pixels or more. Its feature maps are the image."""

    def __init__(self):
        self.sizes, self.detector = [], self

    def __call__(self, image):
        grey = image[0, ..., 0]
        self.sizes.append(grey.shape)
        stats = cv2.connectedComponentsWithStats((grey > 127).view(np.uint8))[2][1:]
        stats = stats[stats[:, 4] >= 144].astype(float)
        sure, boxes = np.ones(len(stats)), np.c_[stats[:, :2], stats[:, :2] + stats[:, 2:4]]
        return sure, sure, boxes, grey[None, None, ::8, ::8], grey[None, None, ::4, ::4]


def squares(height, width, side):
    rows, columns = (np.arange(length) % (2 * side) < side for length in (height, width))
    return np.dstack([np.outer(rows, columns) * np.uint8(255)] * 3)


@given(orientations, st.integers(0, 999))
def test_every_version_of_a_photo_has_one_standard_orientation(orientation, seed):
    photo = np.random.default_rng(seed).integers(0, 256, (16, 32, 3), np.uint8)
    turned = orientation.of_image(photo)
    one, other = (Orientation.standard(p).mirrored().of_image(p) for p in (photo, turned))
    assert np.array_equal(one, other)
    assert np.array_equal(orientation.undo_grids(turned.transpose(2, 0, 1))[0], photo[..., 0])


@settings(max_examples=12)
@given(st.integers(2, 70), st.integers(2, 70), orientations)
def test_tiles_give_what_one_large_run_would(rows, columns, orientation):
    photo, detector = squares(32 * rows, 32 * columns, 35), Spots()
    look = look_at(detector, photo, 1, orientation)
    _, _, boxes, coarse, detail = Spots()(orientation.of_image(photo)[None])
    assert sorted(moved(look.boxes, look.view).tolist()) == sorted(boxes.tolist())
    assert (look.coarse == coarse).all()
    assert (look.detail == detail).all()
    assert np.max(detector.sizes) <= MAX_TILE_PX + SIDE_MULTIPLE_PX


@pytest.mark.parametrize("side", [30, 100, 900])
def test_the_scale_follows_the_leaves(side):
    wanted = Preprocessing(view="frame", side_px=448, leaf_px=(50, 130))
    found = survey(Spots(), squares(1800, 1800, side), wanted)
    assert len(found.pool(0.3)[0]) == (900 // side) ** 2


def test_small_photos_are_enlarged_only_within_the_budget():
    wanted = Preprocessing(
        view="frame", side_px=448, leaf_px=(90, 170), more_looks=[(1.5, True)], budget_px=700_000
    )
    survey(detector := Spots(), squares(480, 640, 20), wanted)
    assert 600_000 < np.prod(detector.sizes, axis=1).sum() < 750_000


def test_a_coarse_mask_gets_its_teeth_back():
    y, x = np.mgrid[-160:160, -160:160]
    leaf = np.hypot(x, y) < 115 + 7 * np.sin(40 * np.arctan2(y, x))
    photo = np.where(leaf[..., None], (50, 120, 40), (235, 235, 225)).astype(np.uint8)
    coarse = cv2.GaussianBlur(cv2.resize(np.float32(leaf), (32, 32), None, 0, 0, 3), (0, 0), 0.6)
    plain = cv2.resize(coarse, (320, 320), interpolation=cv2.INTER_CUBIC) > 0.5
    sharp = sharpened(coarse, np.array([0, 0, 320, 320.0]), photo) > 0
    assert (sharp != leaf).sum() < 0.3 * (plain != leaf).sum()
