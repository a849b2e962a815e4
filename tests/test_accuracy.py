"""The scorers, and the bundled models on real photos."""

from dataclasses import replace

import accuracy
import numpy as np
import pytest
from test_planner import SIZE, oval

from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.evaluation.cuts import CutScore, TrueLeaf
from midrib.evaluation.leaves import mask_ap, symmetric_best_dice
from midrib.io import coco
from midrib.planning.planner import plan


@pytest.mark.parametrize(("count", "ap", "dice"), [(300, 100, 100), (150, 50.5, 50), (0, 0, 0)])
def test_scores_follow_the_share_of_300_leaves_found(count, ap, dice):
    images = [{"id": 1, "width": 100, "height": 75}]
    squares = [Mask(5 * x, 5 * y, np.ones((4, 4), bool)) for x, y in np.ndindex(20, 15)]
    labels = [coco.annotation(mask, 1, 100, 75) | {"image_id": 1, "score": 1} for mask in squares]
    assert mask_ap(images, labels, labels[:count]) == pytest.approx(ap, abs=0.1)
    assert symmetric_best_dice(images, labels, labels[:count]) == pytest.approx(dice)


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
    (leaf, veins), (real, real_veins) = oval(1, (300, 240), 0), oval(1, (base_x, 240), 0)
    truth = TrueLeaf(real.mask, Kind.COTYLEDON, True, real_veins.midrib)
    score = CutScore()
    score.add(plan([leaf], {1: veins}, SIZE, 0.5), [replace(truth, **change)])
    assert score.counts[verdict] == 1


def test_real_strawberry_leaves_reach_ap_60(data):
    assert accuracy.leaves("strawberry", data)["mask_ap"] >= 60


def test_real_seedlings_are_cut_well(data):
    score = accuracy.seedlings(data)
    assert score["good"] >= 18
    assert score["on_true_leaf"] + score["stray"] + score["misplaced"] == 0
    assert score["position_pct"] <= 4
