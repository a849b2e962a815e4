import json

import cv2
import numpy as np
import pytest
from helpers import rows, run
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import midrib
from midrib.calibration.board import marker_picture
from midrib.calibration.marker import marker_scale
from midrib.core.camera import Camera
from midrib.core.frame import Frame
from midrib.core.leaf import Leaf
from midrib.core.mask import Mask
from midrib.core.veins import Midrib, Veins
from midrib.geometry import affine
from midrib.io.depth import gauged
from midrib.phenotyping.traits import traits_of
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

GREEN = Frame(np.full((300, 300, 3), (60, 120, 20), np.uint8))


def ellipse(long, short, degrees):
    points = (np.indices((300, 300)).T - 149.5) @ affine.turn(np.radians(degrees))[:2, :2]
    return Leaf(1, Mask.tight(np.hypot(*(points / (long, short)).T).T <= 1), 1, 0, False)


@given(st.floats(40, 120), st.floats(0.3, 0.8), st.floats(1, 179))
def test_an_ellipse_has_its_exact_measures(long, ratio, degrees):
    short = long * ratio
    found = traits_of(gauged(GREEN, mm_per_px=0.5), ellipse(long, short, degrees))
    perimeter = np.pi * (3 * (long + short) - np.sqrt((3 * long + short) * (long + 3 * short)))
    assert found["area_mm2"] == pytest.approx(np.pi * long * short / 4, rel=0.015)
    assert found["perimeter_mm"] == pytest.approx(perimeter / 2, rel=0.035)
    assert (found["length_mm"], found["width_mm"]) == pytest.approx((long, short), abs=0.75)
    assert found["orientation_deg"] == pytest.approx(degrees, abs=0.9)
    assert (found["exg"], found["gli"], found["ngrdi"], found["hue_deg"]) == (0.8, 0.5, 0.3333, 96)


def test_shapes_agree_with_scikit_image():
    measure, scene = pytest.importorskip("skimage.measure"), render_scene(SceneKind.CANOPY, 0)
    for mask in (leaf.visible for leaf in scene.leaves if leaf.visible.area_px > 500):
        ours = traits_of(Frame(scene.image), Leaf(1, mask, 1, 0, False))
        (theirs,) = measure.regionprops(np.pad(mask.pixels, 1).astype(int))
        assert ours["perimeter_px"] == pytest.approx(theirs.perimeter_crofton, rel=0.001)
        assert ours["eccentricity"] == pytest.approx(theirs.eccentricity, abs=0.001)
        assert ours["solidity"] == pytest.approx(theirs.solidity, abs=0.04)
        assert ours["centroid_x_px"] == pytest.approx(theirs.centroid[1] + mask.x - 1, abs=0.01)
        assert (90 - np.degrees(theirs.orientation) - ours["orientation_deg"] + 1) % 180 < 2


@pytest.mark.parametrize("pixels", [np.ones((1, 1)), np.ones((1, 9)), np.eye(9)])
def test_the_smallest_masks_give_finite_numbers(pixels):
    found = traits_of(gauged(GREEN, mm_per_px=1), Leaf(1, Mask(5, 5, pixels > 0), 1, 0, False))
    assert json.dumps(found, allow_nan=False)


def test_depth_gives_the_true_area_of_a_tilted_leaf():
    camera, leaf = Camera(5000, 5000, 149.5, 149.5, 0.1), ellipse(80, 50, 20)
    depth = np.tile(3000 / (1 - (np.arange(300) - 149.5) / 5000), (300, 1))  # at 45 degrees
    found = traits_of(gauged(GREEN, depth, camera), leaf)
    assert found["area_mm2"] == pytest.approx(np.pi * 80 * 50 * 0.06**2 * np.sqrt(2), rel=0.01)
    assert traits_of(gauged(GREEN, depth * 0, camera), leaf)["reasons"] == "no_depth"


def test_drawn_veins_have_their_length_and_count():
    lines = np.zeros((300, 300), np.uint8)
    for x, side in ((80, 1), (120, -1), (160, 1)):
        cv2.line(lines, (x, 150 + 5 * side), (x + 30, 150 + 45 * side), 1, 2)
    branches = Mask.tight(lines > 0)
    veins = Veins(
        lambda: (branches, branches), Midrib(np.linspace((50, 150), (250, 150), 21)), 1, 1, 1, 0
    )
    found = traits_of(GREEN, ellipse(100, 60, 0), veins)
    assert (found["midrib_length_px"], found["branch_count"]) == (200, 3)
    assert found["vein_length_px"] == pytest.approx(350, rel=0.03)


def test_a_leaf_and_a_marker_give_the_same_area_from_two_distances(tmp_path):
    scene = render_scene(SceneKind.GROWTH, 1, 960, 720, day=0)
    photo = scene.image.copy()
    photo[285:435, 245:395] = marker_picture(90)[..., None]
    for name, zoom in (("far", 0.9), ("near", 2)):
        view = affine.shift(30, 0) @ affine.turn(0.03) @ affine.scale(zoom, zoom)
        size = int(1000 * zoom), int(750 * zoom)
        Image.fromarray(affine.warp_smoothly(photo, view, size)).save(
            tmp_path / f"{name}.jpg", quality=92
        )
    Image.fromarray(scene.image).save(tmp_path / "without.jpg")
    run("leaves", tmp_path, "--marker-mm", 45, "--model", "fast", "--out", tmp_path / "out")
    far, near, without = rows(tmp_path / "out/images.csv")
    assert float(far["mm_per_px"]) * 0.9 == pytest.approx(0.5, rel=0.005)
    assert float(far["area_mm2"]) == pytest.approx(float(near["area_mm2"]), rel=0.03)
    assert (without["area_mm2"], without["warnings"]) == ("", "no_marker")


def test_foliage_is_no_marker(canopy_photo, tray_photo):
    assert all(
        marker_scale(np.asarray(Image.open(p)), 40) is None for p in (canopy_photo, tray_photo)
    )


def inner_leaves(kind, seed):
    """Each with its truth, and with all the leaves found."""
    scene = render_scene(kind, seed)
    found = midrib.find_leaves(scene.image, model="fast")
    for leaf in (leaf for leaf in found if not leaf.touches_border and leaf.mask.area_px > 500):
        yield leaf, max(scene.leaves, key=lambda true: true.visible.overlap_px(leaf.mask)), found


def test_whole_leaves_are_nearer_the_truth_than_visible_ones():
    scenes = (SceneKind.TRAY, 3), (SceneKind.BROADLEAF, 3), (SceneKind.BROADLEAF, 4)
    errors, on_top, unhidden = [], [], []
    for leaf, truth, found in (row for scene in scenes for row in inner_leaves(*scene)):
        if truth.visible.area_px == truth.whole.area_px:
            unhidden.append(leaf.whole.hidden_fraction)
        if truth.visible.area_px < 0.9 * truth.whole.area_px:
            errors.append(
                [abs(m.area_px / truth.whole.area_px - 1) for m in (leaf.whole.mask, leaf.mask)]
            )
            on_top += [
                found[id - 1].mask.overlap_px(truth.whole) > 0 for id in leaf.whole.covered_by
            ]
    whole, visible = np.median(errors, axis=0)
    assert whole < 0.6 * visible
    assert np.percentile(unhidden, 75) < 0.05
    assert np.mean(on_top) > 0.8
