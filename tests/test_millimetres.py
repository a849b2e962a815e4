"""Depth, planes and scales, and the blade's checks."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from helpers import run
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from test_planner import BLANK, oval, plan_of

import midrib
from midrib.core.camera import Camera, Plane
from midrib.core.cut import Reason
from midrib.geometry import projection
from midrib.io.depth import gauged
from midrib.planning.travel import travel_order
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

CAMERA = Camera(500, 500, 319.5, 239.5, 0.1)
SCALED = gauged(BLANK, mm_per_px=0.5)
LEAF = oval(1, (370, 240), 0)


def slope(pitch_deg, roll_deg=0):
    """A plane 300 mm away that rises to the left, and its depth map."""
    normal = np.r_[np.tan(np.radians([pitch_deg, roll_deg])), -1]
    plane = Plane((0, 0, 300), tuple(normal / np.linalg.norm(normal)))
    pixels = np.indices((640, 480)).T.reshape(-1, 2)
    return plane, np.uint16(10 * projection.onto(plane, CAMERA, pixels)[:, 2].reshape(480, 640))


@pytest.mark.parametrize(("pitch", "roll"), [(0, 0), (46, 0), (30, -25)])
def test_the_cut_halves_the_midrib_in_space_despite_holes_noise_and_bleed(pitch, roll):
    (plane, depth), rng = slope(pitch, roll), np.random.default_rng(0)
    depth = np.uint16(rng.normal(depth, 8))
    depth[rng.random(depth.shape) < 0.15] = 3900  # the tray
    depth[228:252, 308:332], depth[:, 345:349] = 0, 65535
    (planned,) = plan_of(LEAF, frame=gauged(BLANK, depth, CAMERA))
    base, tip = projection.onto(plane, CAMERA, planned.midrib.points[[0, -1]])
    pose = planned.cut.camera
    assert planned.length_mm == pytest.approx(np.linalg.norm(tip - base), rel=0.015)
    assert planned.pitch_deg == pytest.approx(pitch, abs=1.5)
    assert pose.point_mm == pytest.approx((base + tip) / 2, abs=0.6)
    assert pose.leaf_normal == pytest.approx(plane.normal, abs=0.04)
    assert np.dot(pose.blade_direction, tip - base) == pytest.approx(0, abs=1)
    assert planned.cut.removed_fraction == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("lost", [np.s_[:], np.s_[:, :330]])
def test_a_leaf_whose_slope_is_unknown_is_skipped(lost):
    depth = slope(20)[1]
    depth[lost] = 0
    assert plan_of(LEAF, frame=gauged(BLANK, depth, CAMERA))[0].reason is Reason.NO_DEPTH


def test_a_plane_gives_poses_and_a_scale_gives_lengths_alone():
    flat = gauged(BLANK, camera=replace(CAMERA, plane=slope(0)[0], keep_offset=0.05))
    (on_plane,), (scaled,) = (plan_of(LEAF, frame=frame) for frame in (flat, SCALED))
    assert (on_plane.length_mm, scaled.length_mm) == pytest.approx((60, 50))
    assert on_plane.cut.keep == 0.55
    assert on_plane.cut.camera.point_mm == pytest.approx((-2.7, 0.3, 300))
    assert scaled.cut.camera is scaled.pitch_deg is None
    assert scaled.cut.removed_area_mm2 == pytest.approx(np.pi * 25 * 12.5 / 2, rel=0.03)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({}, None),
        ({"blade_mm": 30}, None),
        ({"blade_mm": 30, "margin_mm": 8}, Reason.BLADE_BLOCKED),
        ({"blade_mm": 50}, Reason.BLADE_BLOCKED),
        ({"blade_mm": 20}, Reason.BLADE_TOO_SHORT),
        ({"blade_mm": 300}, Reason.OUT_OF_FRAME),
    ],
)
def test_the_whole_blade_must_clear_a_neighbouring_cotyledon(rules, reason):
    assert plan_of(LEAF, oval(2, (370, 305), 0), frame=SCALED, **rules)[0].reason is reason


def test_a_blocked_cut_moves_only_if_allowed_and_within_the_usual_removal():
    obstacle = oval(2, (327, 264), -90, length=50, cotyledon=0)
    rules = {"frame": SCALED, "blade_mm": 40}
    assert plan_of(LEAF, obstacle, **rules)[0].reason is Reason.BLADE_BLOCKED
    assert 0.5 < plan_of(LEAF, obstacle, may_move=True, **rules)[0].cut.keep <= 0.667


def test_a_trimmed_tray_gets_no_second_cut():
    for seed in range(4):
        assert not midrib.plan_cuts(render_scene(SceneKind.TRIMMED, seed).image).cuts


@given(st.tuples(*[st.floats(-0.1, 0.1)] * 2), st.floats(0, 639), st.floats(0, 479))
def test_a_pixels_ray_projects_back_to_it(radial, x, y):
    camera, pixel = replace(CAMERA, distortion=(*radial, 1e-3, -1e-3)), np.array([[x, y]])
    assert projection.project(camera, projection.rays(camera, pixel)) == pytest.approx(
        pixel, abs=0.02
    )


@given(st.permutations(range(9)))
def test_the_route_along_a_row_never_turns_back(places):
    assert [places[n] for n in travel_order(np.outer(places, (10, 0, 0)) + 1)] == list(range(9))


@given(st.integers(0, 40))
def test_the_route_visits_each_cut_once(count):
    points = np.random.default_rng(count).uniform(0, 99, (count, 3))
    assert sorted(travel_order(points)) == list(range(count))


def test_cut_writes_camera_and_robot_poses(rgbd, tmp_path):
    words = "--depth", rgbd / "depth", "--camera", rgbd / "camera.json", "--out", tmp_path
    assert run("cut", rgbd / "photos", *words).exit_code == 0
    (image,) = json.loads((tmp_path / "cuts.json").read_text())["images"]
    cuts = [leaf["cut"] for leaf in image["leaves"] if leaf["cut"]]
    assert (image["mm_from"], len(cuts) > 10) == ("depth", True)
    for cut in cuts:
        x, y, z = cut["camera"]["point_mm"]
        assert cut["robot"]["point_mm"] == pytest.approx([x + 200, -y - 50, 400 - z], abs=0.02)
        assert cut["robot"]["frame"] == "base"
        assert 220 < z < 300
        assert cut["robot"]["leaf_normal"][2] > 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"depth_unit_mm": None}, "depth_unit_mm"),
        ({"fx": 0}, "above 0"),
        ({"distorsion": [0.1, 0, 0, 0]}, "distorsion"),
        ({"camera_to_robot": np.diag([1, 1, -1, 1]).tolist()}, "rotation"),
        ({"width": 1280, "height": 720}, "1280x720"),
        ({"cx": 640}, "centre"),
    ],
)
def test_a_camera_file_that_does_not_fit_is_refused(rgbd, tmp_path, change, cause):
    (file := tmp_path / "camera.json").write_text(json.dumps(vars(CAMERA) | change))
    with pytest.raises(midrib.MidribError, match=cause):
        midrib.plan_cuts(rgbd / "photos/a.png", depth=rgbd / "depth/a.png", camera=file)


def test_a_bad_frame_replaces_the_plan_of_a_good_one(rgbd, tmp_path):
    folder = shutil.copytree(rgbd, tmp_path / "in")
    words = ["cut", folder / "photos", "--depth", folder / "depth", "--out", tmp_path]
    assert run(*words).exit_code == 2
    words += ["--camera", folder / "camera.json"]
    assert run(*words).exit_code == 0
    Image.open(rgbd / "depth/a.png").crop((0, 0, 424, 240)).save(folder / "depth/a.png")
    result = run(*words)
    assert (result.exit_code, "alignment" in result.stderr) == (1, True)
    assert json.loads((tmp_path / "cuts.json").read_text())["images"][0]["leaves"] == []
