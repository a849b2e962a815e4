from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from midrib.core.cut import Reason
from midrib.core.errors import MidribError
from midrib.core.frame import Frame
from midrib.core.leaf import Kind, Leaf, Whole
from midrib.core.mask import Mask
from midrib.core.rules import CutRules
from midrib.core.veins import Midrib, Veins
from midrib.geometry import affine
from midrib.planning.midrib import veins_from_classes
from midrib.planning.planner import plan
from midrib.rendering import blades
from midrib.rendering.canvas import Canvas, Identity, Light
from midrib.rendering.kinds import SceneKind
from midrib.rendering.leaves import Look, Pose, draw_blade
from midrib.rendering.materials import Materials
from midrib.rendering.render import render_scene

SIZE = (640, 480)
BLANK = Frame(np.zeros((480, 640, 3), np.uint8))


def plan_from_truth(scene, keep=0.5):
    leaves = [
        Leaf(
            id,
            leaf.visible,
            1.0,
            float(leaf.kind is Kind.COTYLEDON),
            False,
            partial(Whole, leaf.whole, 1.0 - leaf.is_whole, ()),
        )
        for id, leaf in enumerate(scene.leaves)
    ]
    veins = {leaf.id: veins_from_classes(leaf, scene.veins) for leaf in leaves}
    return plan(leaves, veins, Frame(scene.image), CutRules(keep)).leaves


def shows_both_ends(leaf):
    ends = leaf.midrib.at(np.array([0, 0.01, 0.99, 1]))
    return (leaf.visible.contains(ends) == leaf.whole.contains(ends)).all()


def assert_exact(cut, midrib):
    before, point, after = midrib.at(cut.keep + np.array([-0.2, 0, 0.2]))
    dx, dy = after - before
    turn = cut.angle_deg - np.degrees(np.arctan2(-dy, -dx))
    assert np.linalg.norm(point - cut.point) < 0.01 * midrib.length_px
    assert abs((turn + 180) % 360 - 180) < 2


@pytest.mark.parametrize("seed", range(8))
def test_exact_veins_give_an_exact_cut_on_a_curved_leaf_at_every_rotation(seed):
    for degrees in range(0, 360, 5):
        rng = np.random.default_rng(seed)
        canvas = Canvas(np.ones((280, 280, 3)), Light.random(rng))
        pose = Pose(np.array([140.3, 139.6]), np.radians(degrees), 120)
        look = Look.random(rng, Materials(), smooth=True)
        sprite = draw_blade(rng, blades.cotyledon(rng), look, pose, canvas.light)
        canvas.paint(sprite, 5, Identity(Kind.COTYLEDON))
        scene = canvas.finish(rng, 300)
        (planned,) = plan_from_truth(scene, keep=(0.5, 0.67)[seed % 2])
        assert_exact(planned.cut, scene.leaves[0].midrib)


def test_exact_veins_give_exact_cuts_on_touching_leaves():
    touching = 0
    for seed in range(6):
        scene = render_scene(SceneKind.TRAY, seed, 960, 720)
        for truth, planned in zip(scene.leaves, plan_from_truth(scene), strict=True):
            if truth.kind is not Kind.COTYLEDON or not truth.is_whole:
                assert planned.cut is None
            elif planned.reason not in (
                Reason.BLADE_BLOCKED,
                Reason.OUT_OF_FRAME,
            ) and shows_both_ends(truth):
                assert_exact(planned.cut, truth.midrib)
                touching += sum(truth.whole.overlap_px(o.whole) > 0 for o in scene.leaves) > 1
    assert touching >= 20


def oval(id, base, degrees, length=100, cotyledon=1.0):
    """A sure, whole leaf and its veins. `degrees` is in the sense of `angle_deg`."""
    direction = -affine.heading(np.radians(degrees))
    offsets = np.indices(SIZE[::-1])[::-1].transpose(1, 2, 0) - (base + direction * length / 2)
    along, across = offsets @ direction, offsets @ (direction[::-1] * (1, -1))
    mask = Mask.tight(np.hypot(along, 2 * across) <= length / 2)
    midrib = Midrib(np.linspace(base, base + direction * length, 21))
    return Leaf(id, mask, 0.9, cotyledon, False), Veins(
        lambda: (mask, mask), midrib, 1, cotyledon, 1, 0
    )


def plan_of(*pairs, frame=BLANK, **rules):
    veins = {leaf.id: own for leaf, own in pairs}
    return plan([leaf for leaf, _ in pairs], veins, frame, CutRules(**rules)).leaves


@pytest.mark.parametrize(
    ("degrees", "point"), [(0, (250, 240)), (90, (300, 190)), (-90, (300, 290))]
)
def test_left_is_zero_degrees_and_up_is_ninety(degrees, point):
    cut = plan_of(oval(1, (300, 240), degrees))[0].cut
    assert cut.point == pytest.approx(point)
    assert cut.angle_deg == pytest.approx(degrees)


def test_the_blade_is_perpendicular_and_spans_the_leaf():
    (planned,) = plan_of(oval(1, (300, 240), 30), keep=0.6)
    blade = np.subtract(*planned.cut.blade)
    assert blade @ (planned.midrib.tip - planned.midrib.base) == pytest.approx(0, abs=1e-6)
    assert not planned.leaf.mask.contains(np.array(planned.cut.blade)).any()
    assert np.linalg.norm(planned.cut.point - planned.midrib.base) == pytest.approx(60)


@pytest.mark.parametrize(
    ("leaf_change", "veins_change", "reason"),
    [
        ({"touches_border": True}, {"whole_probability": 0.1}, Reason.OUT_OF_FRAME),
        ({}, {"midrib": Midrib(np.linspace((1, 240), (300, 240), 21))}, Reason.OUT_OF_FRAME),
        ({}, {"midrib": Midrib(np.linspace((300, 240), (-30, 240), 21))}, Reason.OUT_OF_FRAME),
        ({"cotyledon_probability": 0.1}, {"cotyledon_probability": 0.2}, Reason.TRUE_LEAF),
        ({"cotyledon_probability": 0.6}, {"cotyledon_probability": 0.6}, Reason.LOW_CONFIDENCE),
        ({}, {"whole_probability": 0.05}, Reason.OCCLUDED),
        ({}, {"trimmed_probability": 0.9}, Reason.ALREADY_TRIMMED),
        ({}, {"direction_confidence": 0.6}, Reason.BASE_AMBIGUOUS),
        ({}, {"midrib": None}, Reason.NO_MIDRIB),
        ({}, {"midrib": Midrib(np.linspace((300, 200), (200, 200), 21))}, Reason.NO_MIDRIB),
    ],
)
def test_a_doubtful_leaf_is_skipped_with_its_reason(leaf_change, veins_change, reason):
    leaf, veins = oval(1, (300, 240), 0)
    (planned,) = plan_of((replace(leaf, **leaf_change), replace(veins, **veins_change)))
    assert (planned.decision, planned.reason, planned.cut) == ("skip", reason, None)


@pytest.mark.parametrize(("partner", "is_cut"), [(1.0, True), (0.65, False)])
def test_only_a_sure_partner_vouches_for_a_doubtful_cotyledon(partner, is_cut):
    pair = oval(1, (140, 240), 0, cotyledon=0.65), oval(2, (160, 240), 180, cotyledon=partner)
    assert bool(plan_of(*pair)[0].cut) == is_cut


def test_many_small_weeds_do_not_pass_for_seedlings():
    weeds = [oval(2 + n, (80 + 70 * n, 400), 90, length=40) for n in range(6)]
    reasons = [planned.reason for planned in plan_of(oval(1, (300, 240), 0, 130), *weeds)]
    assert reasons == [None] + [Reason.TOO_SMALL] * 6


def test_a_lone_oval_leaf_in_a_canopy_is_not_cut():
    canopy = [oval(2 + n, (80 + 70 * n, 450), 90, cotyledon=0) for n in range(6)]
    assert plan_of(oval(1, (300, 240), 0), *canopy)[0].reason is Reason.LOW_CONFIDENCE
    assert plan_of(oval(1, (300, 240), 0), *canopy[:2])[0].cut


def test_a_blade_that_would_cross_a_true_leaf_is_not_planned():
    true_leaf = oval(2, (250, 217), 90, cotyledon=0)
    assert plan_of(oval(1, (300, 240), 0), true_leaf)[0].reason is Reason.BLADE_BLOCKED


def test_opposite_cotyledons_share_a_seedling_but_neighbours_tip_to_tip_do_not():
    leaves = [
        oval(1, (140, 240), 0),
        oval(2, (160, 240), 170),
        oval(3, (365, 240), 0),
        oval(4, (385, 240), 200),
    ]
    assert [planned.seedling for planned in plan_of(*leaves)] == [1, 1, 2, 2]


@pytest.mark.parametrize("keep", [0, 1, 50, float("nan")])
def test_a_kept_fraction_that_makes_no_cut_is_refused(keep):
    with pytest.raises(MidribError, match="fraction of the midrib"):
        plan_of(keep=keep)
