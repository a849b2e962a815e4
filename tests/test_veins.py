"""From a map of vein chances to masks."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import midrib
from midrib.core.mask import Mask
from midrib.core.veins import Midrib, VeinClass
from midrib.evaluation.veins import lines_f1
from midrib.geometry import affine, masks, ridges
from midrib.inference.vein_masks import VeinMap, snapped, vein_masks
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

BLADE = Mask(0, 0, np.ones((300, 300), bool))
STRAIGHT = Midrib(np.linspace((50, 150), (250, 150), 21))


def drawn(*lines):
    field = np.zeros((300, 300), np.uint8)
    cv2.polylines(
        field, [np.rint(np.multiply(x, 16)).astype(np.int32) for x in lines], 0, 1, 3, 8, 4
    )
    return field.astype(np.float32)


@given(st.floats(0, 7), st.floats(-14, 14))
def test_a_ridge_is_followed_from_a_straight_guess_at_any_angle(angle, bow_px):
    turn = affine.shift(150, 150) @ affine.turn(angle) @ affine.shift(-150, -150)
    bow = np.outer(np.sin(np.linspace(0, np.pi, 21)), (0, bow_px))
    vein = Midrib(affine.apply(turn, STRAIGHT.points + bow))
    ridge = ridges.follow(drawn(vein.points), affine.apply(turn, STRAIGHT.points))
    gaps = np.linalg.norm(ridge.points[:, None] - vein.at(np.linspace(0, 1, 400)), axis=2).min(1)
    assert gaps.max() < 2.5


def test_the_main_vein_bridges_a_gap_and_branches_lose_their_specks():
    pieces = [(50, 156), (140, 156)], [(160, 156), (250, 156)], [(100, 156), (150, 90)]
    found = VeinMap(drawn(*pieces, [(200, 60), (202, 60)]), np.eye(3))
    line = snapped(STRAIGHT, found.along(STRAIGHT))
    main, branches = vein_masks(BLADE, found, line)
    assert line.points[:, 1] == pytest.approx(156, abs=1.5)
    assert cv2.connectedComponents(main.pixels.view(np.uint8))[0] == 2
    assert main.box[2] > 195
    assert main.box[3] < 10
    assert branches.contains(np.array([(125, 123), (201, 60), (220, 156)])).tolist() == [1, 0, 0]


def test_no_main_vein_is_drawn_where_none_shows():
    found = VeinMap(np.zeros((300, 300), np.float32), np.eye(3))
    assert snapped(STRAIGHT, found.along(STRAIGHT)) is STRAIGHT
    assert [mask.area_px for mask in vein_masks(BLADE, found, STRAIGHT)] == [0, 0]


@pytest.mark.parametrize(("shift", "length", "f1"), [(2, 40, 1), (4, 40, 0), (0, 17, 2 / 3)])
def test_centre_lines_count_within_the_tolerance(shift, length, f1):
    truth, found, traced = np.zeros((3, 20, 60), bool)
    truth[5, :40] = found[5 + shift, :length] = traced[:15] = True
    found[18] = True
    assert lines_f1(truth, found, traced, 3) == pytest.approx(100 * f1)


def test_the_main_veins_of_large_rendered_leaves_lie_on_the_true_ones():
    scene = render_scene(SceneKind.TRAY, 3, 1600, 1200)
    near = cv2.dilate((scene.veins == VeinClass.MAIN).view(np.uint8), np.ones((5, 5)))
    found = [veins.main for _, veins in midrib.find_veins(scene.image, model="fast")]
    x, y = np.concatenate([masks.points_of(main) for main in found]).astype(int).T
    assert len(x) > 5000
    assert near[y, x].mean() > 0.85
