"""The bundled models on real photos."""

import accuracy


def test_real_strawberry_leaves_reach_ap_61(data):
    assert accuracy.leaves("strawberry", data)["mask_ap"] >= 61


def test_real_cucumber_leaves_reach_ap_65(data):
    assert accuracy.leaves("cucumber", data)["mask_ap"] >= 65


def test_real_seedlings_are_cut_well(data):
    score = accuracy.seedlings(data)
    assert score["good"] >= 20
    assert score["on_true_leaf"] + score["stray"] + score["misplaced"] == 0
    assert score["position_pct"] <= 2.5
