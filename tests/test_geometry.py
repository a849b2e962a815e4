import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools import mask as coco

from midrib.core.mask import Mask
from midrib.core.veins import Midrib
from midrib.geometry import affine, boxes, curves, masks, windows
from midrib.io import rle

bitmaps = arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12))
angles = st.floats(0, 2 * np.pi)


@given(bitmaps)
def test_a_tight_mask_holds_the_same_pixels(pixels):
    mask = Mask.tight(pixels)
    assert (mask.within(0, 0, *pixels.shape[::-1]) == pixels).all()
    assert mask.area_px == pixels.sum()


@given(bitmaps, bitmaps, st.integers(-14, 14), st.integers(-14, 14))
def test_overlap_counts_the_shared_pixels(first, second, x, y):
    one, other = Mask.tight(first), Mask.tight(second, x, y)
    shared = {*map(tuple, masks.points_of(one))} & {*map(tuple, masks.points_of(other))}
    assert one.overlap_px(other) == other.overlap_px(one) == len(shared)
    assert one.contains(masks.points_of(other)).sum() == len(shared)


@given(bitmaps)
def test_rle_equals_pycocotools_and_reads_back(pixels):
    height, width = pixels.shape
    encoded = rle.encode(Mask.tight(pixels), width, height)
    assert encoded["counts"] == coco.encode(np.asfortranarray(pixels))["counts"].decode()
    assert (rle.decode(encoded, width, height).within(0, 0, width, height) == pixels).all()


def test_a_diagonal_midrib_is_measured_by_arc_length():
    midrib = Midrib(np.array([[0, 0], [10, 0], [20, 10.0]]))
    assert midrib.length_px == pytest.approx(10 + 200**0.5)
    assert midrib.at(10 / midrib.length_px) == pytest.approx([10, 0])


@given(angles, st.floats(-0.15, 0.15))
def test_a_fitted_curve_follows_an_arch_despite_gaps_and_strays(angle, bow):
    t = np.linspace(0, 1, 101)
    arch = affine.apply(affine.turn(angle), 100 * np.c_[t, 4 * bow * t * (1 - t)])
    strays = arch[20:28] + 25 * affine.heading(angle + np.pi / 2)
    points = np.vstack([arch[:40], arch[60:], strays])
    fitted = curves.fit_between(arch[0], arch[-1], points, np.ones(len(points)))
    assert np.abs(fitted - arch[::5]).max() < 0.5


@given(angles, st.floats(0.05, 3))
def test_a_smooth_warp_keeps_a_spot_in_its_place(angle, zoom):
    rows, columns = np.indices((401, 403))
    spot = np.exp(-((columns - 190) ** 2 + (rows - 207) ** 2) * (zoom / 4) ** 2).astype("f4")
    view = affine.shift(20, 17) @ affine.turn(angle) @ affine.scale(zoom, zoom)
    moved = affine.warp_smoothly(spot, view @ affine.shift(-190, -207), (41, 41))
    centre = (np.indices(moved.shape) * moved).sum((1, 2)) / moved.sum()
    assert centre == pytest.approx([17, 20], abs=0.1)


@given(angles)
def test_a_leaf_crop_lies_along_the_leaf(angle):
    x, y = affine.apply(affine.turn(-angle), np.indices((201, 201))[::-1].reshape(2, -1).T - 100).T
    oval = Mask.tight(((x / 80) ** 2 + (y / 30) ** 2 < 1).reshape(201, 201), 500, 40)
    crop = Mask.tight(affine.warp_mask(oval, windows.leaf_to_crop(oval, 130), (130, 130)) > 0.5)
    assert crop.box == pytest.approx((15, 46, 100, 38), abs=1.5)


def test_specks_go_but_both_halves_of_a_crossed_leaf_stay():
    pixels = np.zeros((20, 40), bool)
    pixels[2:18, :15] = pixels[2:18, 18:28] = pixels[0, 39] = True
    assert masks.without_specks(pixels, 0.08).sum() == pixels.sum() - 1


@given(st.integers(0, 1000), st.floats(0.3, 0.8))
def test_survivors_and_their_likes_equal_plain_greedy_suppression(seed, overlap):
    rng = np.random.default_rng(seed)
    corners, ranks = rng.uniform(0, 30, (80, 2)), rng.random(80)
    found = np.c_[corners, corners + rng.uniform(10, 40, (80, 2))]
    kept = []
    for index in np.argsort(-ranks):
        if (
            ranks[index] >= 0.2
            and not (boxes.overlaps(found[[index]], found[kept]) >= overlap).any()
        ):
            kept.append(index)
    assert boxes.survivors(found, ranks, 0.2, overlap).tolist() == kept
    every = np.array([boxes.overlaps(box[None], found) for box in found[kept]])
    pairs = np.transpose(boxes.alike(found[kept], found, overlap))
    assert sorted(pairs.tolist()) == np.argwhere(every >= overlap).tolist()


@given(angles, st.floats(0.2, 5), st.integers(-60, 90), st.integers(-60, 90))
def test_the_covered_box_holds_every_moved_pixel_that_is_in_the_image(angle, zoom, x, y):
    matrix = affine.shift(x, y) @ affine.turn(angle) @ affine.scale(zoom, zoom)
    mask = Mask(3, 5, np.ones((7, 12), bool))
    left, top, width, height = affine.covered(matrix, mask.box, (50, 40))
    assert 0 <= left < left + width <= 50
    assert 0 <= top < top + height <= 40
    moved = affine.warp_mask(mask, matrix, (50, 40))
    moved[top : top + height, left : left + width] = 0
    assert moved.max() < 0.5
