"""The bundled models on real photos."""

import accuracy

import midrib


def test_real_strawberry_leaves_reach_ap_59_with_the_fast_model(data):
    assert accuracy.leaves("strawberry", data, model="fast")["mask_ap"] >= 59


def test_real_cucumber_leaves_reach_ap_65(data):
    assert accuracy.leaves("cucumber", data)["mask_ap"] >= 65


def test_real_seedlings_are_cut_well(data):
    score = accuracy.seedlings(data)
    assert score["good"] >= 20
    assert score["on_true_leaf"] + score["stray"] + score["misplaced"] == 0
    assert score["position_pct"] <= 2.5


def test_no_background_gets_a_cut(data):
    photos = sorted(data.glob("backgrounds/*/*.jpg"))
    assert photos
    assert [path.name for path in photos if midrib.plan_cuts(path).cuts] == []
