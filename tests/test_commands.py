import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from helpers import rows, run
from PIL import Image
from pycocotools.coco import COCO

import midrib
from midrib.inference.card import BUNDLED
from midrib.io.labels.read import Reading, read_labels


def test_leaves_writes_coco_tables_and_a_picture(tmp_path, canopy_photo):
    assert run("leaves", canopy_photo, "--out", tmp_path).exit_code == 0
    coco = COCO(tmp_path / "leaves.json")
    labels = coco.dataset["annotations"]
    masks = np.array([coco.annToMask(label) for label in labels])
    assert len(labels) >= 10
    assert masks.sum(0).max() == 1
    assert masks.sum((1, 2)).tolist() == [
        int(row["area_px"]) for row in rows(tmp_path / "leaves.csv")
    ]
    (image,) = rows(tmp_path / "images.csv")
    assert (image["status"], int(image["leaf_count"])) == ("ok", len(labels))
    fingerprint = coco.dataset["info"]["models"]["leaves"]
    assert fingerprint in image["models"]
    with Image.open(tmp_path / f"overlays/{canopy_photo.name}.leaves.jpg") as overlay:
        assert fingerprint.encode() in overlay.info["comment"]


def test_cut_writes_what_the_python_function_returns(tmp_path, tray_photo):
    assert run("cut", tray_photo, "--out", tmp_path, "--keep", 0.6).exit_code == 0
    content = json.loads((tmp_path / "cuts.json").read_text())
    assert (content["format"], content["settings"]["keep"]) == (1, 0.6)
    leaves = content["images"][0]["leaves"]
    assert all((leaf["decision"] == "cut") == (leaf["reason"] is None) for leaf in leaves)
    points = [leaf["cut"]["point"] for leaf in leaves if leaf["cut"]]
    expected = [cut.point for cut in midrib.plan_cuts(tray_photo, keep=0.6).cuts]
    assert len(points) >= 10
    np.testing.assert_allclose(points, expected, atol=0.01)


def test_veins_writes_each_leafs_midrib_and_masks(tmp_path, tray_photo):
    assert run("veins", tray_photo, "--out", tmp_path, "--no-overlays").exit_code == 0
    leaves = json.loads((tmp_path / "veins.json").read_text())["images"][0]["leaves"]
    assert len(leaves) == len(rows(tmp_path / "leaves.csv"))
    assert leaves[0]["length_px"] > 30
    assert leaves[0]["main_vein"]["size"] == list(Image.open(tray_photo).size[::-1])
    assert not (tmp_path / "overlays").exists()


def test_an_unreadable_photo_is_named_and_the_batch_goes_on(tmp_path, tray_photo):
    (tmp_path / "[b]ad.jpg").write_bytes(tray_photo.read_bytes()[:2000])
    shutil.copy(tray_photo, tmp_path / "=good.jpg")
    Image.new("RGB", (90, 60), "grey").save(tmp_path / "wall.png")
    for _ in range(2):  # the second run must pass over the first one's pictures
        result = run("cut", tmp_path, "--out", tmp_path / "out")
        assert result.exit_code == 1
        assert "[b]ad.jpg" in result.stderr
        statuses = {row["file_name"]: row["status"] for row in rows(tmp_path / "out/images.csv")}
        assert statuses == {"'=good.jpg": "ok", "[b]ad.jpg": "unreadable", "wall.png": "no_plant"}


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (640, 480)])
def test_no_plant_is_no_failure(tmp_path, size):
    Image.new("RGB", size, "white").save(tmp_path / "wall.png")
    assert run("cut", tmp_path / "wall.png", "--out", tmp_path).exit_code == 0
    assert rows(tmp_path / "images.csv")[0]["status"] == "no_plant"


def test_a_users_own_file_is_not_overwritten(tmp_path, tray_photo):
    (tmp_path / "images.csv").write_text("photo,plot")
    result = run("leaves", tray_photo, "--out", tmp_path)
    assert result.exit_code == 2
    assert "images.csv was not written by midrib" in result.stderr
    assert (tmp_path / "images.csv").read_text() == "photo,plot"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cut", "--keep", "50"], "fraction of the midrib"),
        (["leaves", "--min-score", "5"], "0 to 1"),
        (["leaves", "--model", "best"], "No model 'best'"),
        (["leaves", "--model", BUNDLED / "veins/fast"], "is a model for veins"),
        (["veins", "missing.jpg"], "no file or folder missing.jpg"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_written(tmp_path, tray_photo, words, cause):
    result = run(*words, tray_photo, "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not (tmp_path / "out").exists()


def test_help_loads_no_numerical_library():
    code = "import sys, midrib.cli.main; assert not {'numpy', 'onnxruntime'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("editor", ["labelme", "cvat"])
def test_predictions_come_back_from_an_editor_as_labels(tmp_path, tray_photo, editor):
    words = "veins", tray_photo, "--out", tmp_path, "--model", "fast", "--edit-in", editor
    assert run(*words).exit_code == 0
    (photo,) = read_labels(tmp_path / editor, Reading(tray_photo.parent))
    areas = [int(row["area_px"]) for row in rows(tmp_path / "leaves.csv")]
    assert [leaf.area_px for leaf in photo.leaves] == pytest.approx(areas, rel=0.03, abs=8)
    assert sum(leaf.midrib is not None for leaf in photo.leaves) > 18
    assert set(np.unique(photo.vein_classes())) == {0, 1, 2}
    assert "not empty" in run(*words).output  # it may hold corrections by now


def test_convert_names_what_a_format_loses(tmp_path):
    run("render", "--out", tmp_path / "a", "--width", 200, "--height", 200)
    result = run("convert", tmp_path / "a", "--to", "yolo", "--out", tmp_path / "b")
    assert "yolo can't hold whole-leaf masks" in result.output
    assert len(list((tmp_path / "b/labels").glob("*.txt"))) == 1
