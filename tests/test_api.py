import accuracy
import cv2
import numpy as np
import pytest
from PIL import Image

import midrib


def test_a_path_an_image_and_an_array_give_the_same_leaves(tray_photo):
    image = Image.open(tray_photo)
    by_path, by_image, by_array = (
        [(leaf.mask.box, leaf.score) for leaf in midrib.find_leaves(photo)]
        for photo in (str(tray_photo), image, np.asarray(image))
    )
    assert by_path
    assert by_path == by_image == by_array


def test_a_lower_minimum_score_only_adds_leaves(canopy_photo):
    sure, all_ = midrib.find_leaves(canopy_photo), midrib.find_leaves(canopy_photo, min_score=0.05)
    assert len(all_) > len(sure)
    assert [leaf.mask.box for leaf in all_[: len(sure)]] == [leaf.mask.box for leaf in sure]


def test_there_is_no_cap_on_the_leaf_count(tray_photo):
    pixels = np.asarray(Image.open(tray_photo))
    one, twenty = (
        sum(leaf.mask.area_px > 1500 for leaf in midrib.find_leaves(photo, model="fast"))
        for photo in (pixels, np.tile(pixels, (4, 5, 1)))
    )
    assert twenty > 400
    assert twenty == pytest.approx(20 * one, rel=0.1)


def test_a_larger_copy_of_a_photo_gives_the_same_cuts(tray_photo):
    pixels = np.asarray(Image.open(tray_photo))
    large = cv2.resize(pixels, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    small, large = (np.array([c.point for c in midrib.plan_cuts(p).cuts]) for p in (pixels, large))
    gaps = np.linalg.norm(small[:, None] - ((large + 0.5) / 4 - 0.5), axis=2).min(1)
    assert np.mean(gaps < 2) > 0.85


@pytest.mark.parametrize("turn", [np.fliplr, np.rot90])
def test_a_turned_photo_gives_the_same_leaves(canopy_photo, turn):
    pixels = np.asarray(Image.open(canopy_photo))
    areas, turned = (
        sorted(leaf.mask.area_px for leaf in midrib.find_leaves(p)) for p in (pixels, turn(pixels))
    )
    assert turned == pytest.approx(areas, rel=0.03, abs=5)


def test_transparent_pixels_are_not_measured(canopy_photo):
    rgba = np.array(Image.open(canopy_photo).convert("RGBA"))
    rgba[:, :300, 3] = 0
    assert min(leaf.mask.x for leaf in midrib.find_leaves(rgba)) >= 300


def test_rendered_trays_are_cut_on_their_cotyledons_only():
    score = accuracy.trays(range(20, 24))
    assert score["good"] >= 0.8 * score["judged"]
    assert score["on_true_leaf"] == score["stray"] == 0


def test_hidden_parts_do_not_change_when_the_callers_array_is_reused(canopy_photo):
    photo = np.array(Image.open(canopy_photo))
    first, later = (midrib.find_leaves(photo, model="fast") for _ in range(2))
    areas = [leaf.whole.mask.area_px for leaf in first]
    photo[:] = 0
    assert [leaf.whole.mask.area_px for leaf in later] == areas
