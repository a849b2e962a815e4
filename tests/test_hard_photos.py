"""Photos that trip other tools, from file to result."""

import json
import os
import subprocess
import time

import cv2
import numpy as np
import psutil
import pytest
from helpers import MIDRIB, rows, run
from PIL import Image

import midrib
from midrib.core.mask import Mask
from midrib.geometry.masks import pieces
from midrib.io import rle
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

FAST = "--model", "fast"


@pytest.fixture(scope="module")
def scene():
    return render_scene(SceneKind.GROWTH, 1, day=1)


def largest(leaves):
    return max(leaves, key=lambda leaf: leaf.visible.area_px)


def test_a_scene_has_the_same_leaves_at_any_size(tmp_path, scene):
    for zoom in (1, 6.25, 12.5):
        photo = cv2.resize(scene.image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        Image.fromarray(photo).save(tmp_path / f"{zoom}.jpg", quality=95)
    run("leaves", tmp_path, "--out", tmp_path / "out", *FAST, "--no-overlays")
    first, *others = rows(tmp_path / "out/images.csv")
    for other in others:
        assert other["leaf_count"] == first["leaf_count"]
        assert float(other["cover_fraction"]) == pytest.approx(
            float(first["cover_fraction"]), rel=0.03
        )


def test_500_leaves_at_48_megapixels_take_under_2_gigabytes(tmp_path, scene):
    photo = cv2.resize(np.tile(scene.image, (6, 6, 1)), (8000, 6000))
    Image.fromarray(photo).save(tmp_path / "a.jpg")
    plain = {name: value for name, value in os.environ.items() if not name.startswith("MALLOC")}
    job = subprocess.Popen(
        [MIDRIB, "leaves", tmp_path / "a.jpg", "--out", tmp_path, *FAST], env=plain
    )
    process = psutil.Process(job.pid)
    peak = 0
    while job.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert int(rows(tmp_path / "images.csv")[0]["leaf_count"]) > 500
    assert peak < 2e9


def test_names_in_any_script_and_in_two_folders_do_not_collide(tmp_path, scene):
    names = "南瓜/é.jpg", "two words/é.jpg"
    for name in names:
        (tmp_path / name).parent.mkdir()
        Image.fromarray(scene.image[:240, :200]).save(tmp_path / name)
    for _ in range(2):
        run("leaves", tmp_path, "--out", tmp_path / "out", *FAST, "--label-pngs")
        assert {row["file_name"] for row in rows(tmp_path / "out/images.csv")} == {*names}
    assert all((tmp_path / f"out/overlays/{name}.leaves.jpg").exists() for name in names)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda photo: photo * (1.3, 0.45, 1.1),
        lambda photo: photo * 3.0,
        lambda photo: cv2.GaussianBlur(photo, (0, 0), 9),
    ],
    ids=["magenta", "overexposed", "blurred"],
)
def test_a_spoilt_photo_is_never_a_silent_zero(tmp_path, scene, spoil):
    Image.fromarray(spoil(scene.image).clip(0, 255).astype(np.uint8)).save(tmp_path / "a.png")
    run("leaves", tmp_path / "a.png", "--out", tmp_path, *FAST)
    (row,) = rows(tmp_path / "images.csv")
    assert row["warnings"] or int(row["leaf_count"]) >= 0.9 * len(scene.leaves)


def test_a_leaf_crossed_by_a_wire_is_one_leaf_in_two_pieces(tmp_path):
    scene = render_scene(SceneKind.GROWTH, 1, 1280, 960, day=1)
    leaf = largest(scene.leaves)
    (x, y), (dx, dy) = leaf.midrib.at(0.5), leaf.midrib.tip - leaf.midrib.base
    ends = np.int32([[x - dy, y + dx], [x + dy, y - dx]])
    photo = cv2.polylines(scene.image.copy(), [ends], False, (235, 235, 230), 7, cv2.LINE_AA)
    Image.fromarray(photo).save(tmp_path / "a.png")
    run("leaves", tmp_path / "a.png", "--out", tmp_path, *FAST, "--label-pngs")
    found = json.loads((tmp_path / "leaves.json").read_text())["annotations"]
    masks = {own["leaf_id"]: rle.decode(own["segmentation"], 1280, 960) for own in found}
    (id,) = (id for id, mask in masks.items() if mask.overlap_px(leaf.visible) > 100)
    ids = np.asarray(Image.open(tmp_path / "labels/a.png.leaves.png"))
    assert len(pieces(masks[id].pixels)) == len(pieces(ids == id)) == 2


def test_no_leaf_has_a_flat_side_from_its_box(scene):
    def flatness(mask: Mask):
        return max(
            side.mean() for turned in (mask.pixels, mask.pixels.T) for side in turned[[0, -1]]
        )

    found = midrib.find_leaves(scene.image, model="fast")
    assert max(flatness(leaf.mask) for leaf in found) < 0.15 + max(
        flatness(f.visible) for f in scene.leaves
    )
