"""The scorers, and `midrib evaluate`."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from skimage.morphology import skeletonize
from test_commands import run
from test_planner import oval, plan_of

from midrib.core.leaf import Grade, Kind
from midrib.core.mask import Mask
from midrib.evaluation.cuts import TrueLeaf, score_cuts
from midrib.evaluation.leaves import detection_figures, leaf_figures, score_leaves
from midrib.evaluation.repeatability import repeatability
from midrib.evaluation.veins import lines_f1, score_veins, vein_figures
from midrib.geometry.skeleton import skeleton
from midrib.io import coco, rle
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.records import planned_record


def square(x, y, side, **fields):
    return coco.annotation(Mask(x, y, np.ones((side, side), bool)), 1, 100, 75) | fields


def photo_of(labels):
    leaves = [
        LabelledLeaf(a["segmentation"], a["area"], grade=a.get("grade"))
        for a in labels
        if not a["iscrowd"]
    ]
    ignored = tuple(a["segmentation"] for a in labels if a["iscrowd"])
    return LabelledPhoto(Path(), (100, 75), leaves, ignored)


@pytest.mark.parametrize(("count", "ap", "dice"), [(300, 100, 100), (150, 50.5, 50), (0, 0, 0)])
def test_scores_follow_the_share_of_300_leaves_found(count, ap, dice):
    labels = [square(5 * x, 5 * y, 4) for x, y in np.ndindex(20, 15)]
    figures = leaf_figures([score_leaves(photo_of(labels), labels[:count])])
    assert [figures["mask_ap"], figures["box_ap"]] == pytest.approx([ap, ap], abs=0.1)
    assert [figures["sbd"], figures["recall"]] == pytest.approx([dice, dice])
    assert figures["count_error"] == 300 - count


@settings(max_examples=20)
@given(st.integers(0, 9999))
def test_ap_is_cocos(seed):
    rng, truth, ours = np.random.default_rng(seed), [], []
    for id in range(3):
        boxes = rng.integers((2, 2, 8), (60, 40, 30), (9, 3))
        truth.append([square(*b, image_id=id, iscrowd=int(n == 0)) for n, b in enumerate(boxes)])
        near = boxes[rng.integers(9, size=12)] + rng.integers(-2, 3, (12, 3))
        ours.append([square(*box, image_id=id, score=rng.random()) for box in near])
    indexes = COCO(), COCO()
    for index, labels in zip(indexes, (truth, ours), strict=True):
        numbered = [a | {"id": id} for id, a in enumerate(np.concatenate(labels), 1)]
        images = [{"id": id, "width": 100, "height": 75} for id in range(3)]
        index.dataset = {"images": images, "annotations": numbered, "categories": [coco.LEAF]}
        index.createIndex()
    theirs = COCOeval(*indexes, "segm")
    for step in (theirs.evaluate, theirs.accumulate, theirs.summarize):
        step()
    figures = leaf_figures(list(map(score_leaves, map(photo_of, truth), ours)))
    found = [figures[f"mask_{name}"] for name in ("ap", "ap50", "ap75")]
    assert found == pytest.approx(100 * theirs.stats[:3])


def test_a_grade_is_judged_by_its_own_leaves():
    labels = [square(0, 0, 9, grade=Grade.UPPER), square(20, 0, 9, grade=Grade.MIDDLE)]
    score = score_leaves(photo_of(labels), labels[:1])
    upper, middle = (detection_figures([score.of_grade(g)]) for g in (Grade.UPPER, Grade.MIDDLE))
    assert (upper["mask_ap"], middle["mask_ap"], middle["precision"]) == (100, 0, None)


def test_vein_figures_come_from_one_confusion_matrix():
    main = rle.encode(Mask(10, 10, np.ones((4, 50), bool)), 100, 75)
    found = np.zeros((75, 100), np.uint8)
    found[11:15, 10:60] = 1
    figures = vein_figures([score_veins(replace(photo_of([]), main_veins=(main,)), found)])
    assert (figures["main_iou"], figures["main_f1"], figures["branch_iou"]) == (60, 75, None)
    assert figures["main_boundary_f1"] == figures["main_centre_line_f1"] == 100
    assert figures["oa"] == pytest.approx(100 - 100 / 75)


@given(st.integers(0, 9999))
def test_a_skeleton_is_connected_and_near_scikit_images(seed):
    canvas, rng = np.zeros((120, 120), np.uint8), np.random.default_rng(seed)
    for angle in rng.uniform(0, 7) + np.array([0, 2, 4]):
        end = np.rint(60 + 50 * np.array([np.cos(angle), np.sin(angle)])).astype(int)
        cv2.line(canvas, (60, 60), end.tolist(), 1, int(rng.integers(1, 7)))
    ours = skeleton(canvas > 0)
    assert cv2.connectedComponents(ours.astype(np.uint8))[0] == 2
    assert lines_f1(skeletonize(canvas > 0), ours, canvas >= 0, 2) > 95


def planned(base, degrees=0):
    leaf, veins = oval(1, base, degrees)
    return [planned_record(own) for own in plan_of((leaf, veins))]


@pytest.mark.parametrize(
    ("base_x", "change", "verdict"),
    [
        (303, {}, "good"),
        (320, {}, "misplaced"),
        (500, {}, "stray"),
        (300, {"kind": Kind.TRUE_LEAF}, "on_true_leaf"),
        (300, {"whole": False}, "on_partial"),
    ],
)
def test_a_cut_is_judged_by_what_it_lands_on(base_x, change, verdict):
    real, veins = oval(1, (base_x, 240), 0)
    truth = TrueLeaf(real.mask, Kind.COTYLEDON, True, veins.midrib)
    assert score_cuts([replace(truth, **change)], planned((300, 240))).counts[verdict] == 1


def test_repeatability_follows_each_leaf_through_the_frames():
    frames = [planned((300 + dx, 240), 180) + planned((150, 100 + dx)) for dx in (-1, 0, 1)]
    assert list(repeatability([list(np.concatenate(frames))]).values()) == pytest.approx([1, 0, 0])


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    run("render", "--out", folder, "--count", 2, "--width", 320, "--height", 256)
    labels = json.loads((folder / "labels.json").read_text())
    for image, stage in zip(labels["images"], ("early", "<script>"), strict=True):
        image["stage"] = stage
    (folder / "labels.json").write_text(json.dumps(labels))
    return folder


def evaluate(scenes, out, *words):
    assert run("evaluate", scenes / "labels.json", "--out", out, *words).exit_code == 0
    return json.loads((out / "metrics.json").read_text())


def test_a_model_and_its_saved_results_get_the_same_scores(scenes, tmp_path):
    for job in ("veins", "cut"):
        run(job, scenes / "images", "--out", tmp_path, "--model", "fast", "--no-overlays")
    saved = evaluate(scenes, tmp_path, "--predictions", tmp_path)
    direct = evaluate(scenes, tmp_path, "--model", "fast")
    for name in ("sbd", "recall", "main_iou", "branch_centre_line_f1", "good", "position_pct"):
        assert saved[name] == direct[name] > 0
        assert direct["intervals"][name][0] <= direct[name] <= direct["intervals"][name][1]
    assert set(direct["by_attribute"]) == {"stage"}
    assert direct["by_grade"]["upper"]["recall"] > 60
    page = (tmp_path / "evaluation.html").read_text()
    assert page.count("<img") == 2
    assert "<script>" not in page


def test_a_photo_without_predictions_is_named(scenes, tmp_path):
    shutil.copy(scenes / "images/tray-0.jpg", tmp_path)
    run("leaves", tmp_path, "--out", tmp_path, "--model", "fast", "--no-overlays")
    result = run("evaluate", scenes, "--predictions", tmp_path / "leaves.json", "--out", tmp_path)
    assert result.exit_code == 2
    assert "tray-1.jpg" in result.output
