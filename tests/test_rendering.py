import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from typer.testing import CliRunner

from midrib.cli.main import app
from midrib.core.leaf import Kind
from midrib.core.veins import VeinClass
from midrib.io import rle
from midrib.rendering.crumple import Crease
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene


@pytest.fixture(scope="module", params=list(SceneKind))
def scene(request):
    return render_scene(request.param, 1, 400, 300)


def test_a_seed_fixes_the_scene():
    first, again, other = (render_scene(SceneKind.CANOPY, s, 160, 128).image for s in (5, 5, 6))
    assert (first == again).all()
    assert (first != other).any()


@given(st.integers(0, 2**32))
def test_a_crease_can_be_undone(seed):
    rng = np.random.default_rng(seed)
    crease, points = Crease.random(rng, np.array([50, 50]), 100, 1), rng.uniform(0, 100, (50, 2))
    assert crease.undo(crease.apply(points)) == pytest.approx(points, abs=1e-3)


def test_a_pixel_shows_the_topmost_leaf_over_it(scene):
    assert scene.leaves
    for index, leaf in enumerate(scene.leaves):
        assert leaf.visible.overlap_px(leaf.whole) == leaf.visible.area_px
        assert not any(leaf.visible.overlap_px(above.whole) for above in scene.leaves[index + 1 :])


def test_the_midrib_agrees_with_the_vein_mask_and_the_depth_map(scene):
    on_vein, depth_errors = [], []
    for leaf in scene.leaves:
        seen = leaf.visible.contains(leaf.midrib.points)
        x, y = np.rint(leaf.midrib.points[seen]).astype(int).T
        on_vein += list(scene.veins[y, x] == VeinClass.MAIN)
        depth_errors += list(np.abs(scene.depth_mm[y, x] / leaf.midrib_depth_mm[seen] - 1))
    assert np.mean(on_vein) > 0.85
    assert np.median(depth_errors) < 0.001
    assert scene.depth_mm.min() > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_tray_holds_pairs_of_cotyledons_around_growing_points(seed):
    scene = render_scene(SceneKind.TRAY, seed)
    cotyledons = [leaf for leaf in scene.leaves if leaf.kind is Kind.COTYLEDON]
    assert len(cotyledons) >= 18
    assert np.bincount([leaf.seedling for leaf in cotyledons]).max() == 2
    for leaf in cotyledons:
        gap = np.linalg.norm(leaf.midrib.base - scene.growing_points[leaf.seedling - 1])
        assert gap < 0.35 * leaf.midrib.length_px


def test_the_command_saves_the_scenes_truth(tmp_path):
    command = ["render", "--out", str(tmp_path), "--seed", "7", "--width", "256", "--height", "192"]
    assert CliRunner().invoke(app, command).exit_code == 0
    scene = render_scene(SceneKind.TRAY, 7, 256, 192)
    labels = json.loads((tmp_path / "labels.json").read_text())["annotations"]
    boxes = [rle.decode(label["segmentation"], 256, 192).box for label in labels]
    assert boxes == [leaf.visible.box for leaf in scene.leaves]
    unit = json.loads((tmp_path / "cameras/tray-7.json").read_text())["depth_unit_mm"]
    depth = np.asarray(Image.open(tmp_path / "depth/tray-7.png")) * unit
    assert np.abs(depth - scene.depth_mm).max() < unit
    assert (np.asarray(Image.open(tmp_path / "veins/tray-7.png")) == scene.veins).all()

    again = CliRunner().invoke(app, command)
    assert again.exit_code == 2
    assert "not empty" in again.output
