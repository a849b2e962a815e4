import json

import cv2
import numpy as np
import pytest
from PIL import Image
from test_commands import run

from midrib.core.cut import Reason, Skip
from midrib.geometry import affine
from midrib.planning import paper_rules


def comb(degrees=0, junctions=(0.02, 0.1, 0.2, 0.28)):
    """A main vein of 200 pixels whose tip points left at 0 degrees, and a map onto it."""
    view = affine.shift(150, 150) @ affine.turn(np.radians(degrees))

    def place(along, aside=0):
        return affine.apply(view, np.array([100 - 200 * along, aside]))

    classes = np.zeros((300, 300), np.uint8)
    strokes = [(place(t, 3), place(t, 30), 2) for t in junctions] + [(place(0), place(1), 1)]
    for *ends, value in strokes:
        cv2.polylines(classes, [np.rint(ends).astype(np.int32)], False, value, 2)
    return classes, place


@pytest.mark.parametrize("degrees", range(0, 360, 25))
def test_the_root_is_the_mean_of_the_junctions_and_the_cut_halfway_on(degrees):
    classes, place = comb(degrees)
    (vein,) = paper_rules.plan(classes, 0.5)
    assert vein.midrib.base == pytest.approx(place(0.15), abs=3)
    assert vein.outcome.point == pytest.approx(place(0.575), abs=3)
    dx, dy = place(1) - place(0)
    turn = vein.outcome.angle_deg - np.degrees(np.arctan2(-dy, -dx))
    assert abs((turn + 180) % 360 - 180) < 2


def test_a_vein_without_junctions_is_skipped():
    (vein,) = paper_rules.plan(comb(junctions=())[0], 0.5)
    assert vein.outcome == Skip(Reason.BASE_AMBIGUOUS)


def test_masks_of_numbers_and_of_colours_give_one_unchecked_cut(tmp_path, tray_photo):
    classes, place = comb()
    colours = np.uint8([[0, 0, 0], [128, 0, 0], [0, 128, 0]])[classes]
    for name, pixels in (
        ("numbers", classes),
        ("colours", colours),
        ("white", 255 * (classes > 0)),
    ):
        Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / f"{name}.png")
    words = "cut", tmp_path, tray_photo, "--vein-masks", "--out", tmp_path / "out"
    assert run(*words).exit_code == 2
    assert run(*words, "--rules", "paper").exit_code == 1
    coloured, numbered, *others = json.loads((tmp_path / "out/cuts.json").read_text())["images"]
    assert coloured["leaves"] == numbered["leaves"]
    (leaf,) = numbered["leaves"]
    assert (numbered["status"], leaf["unchecked"]) == ("ok", True)
    assert leaf["cut"]["point"] == pytest.approx(place(0.575), abs=3)
    assert ["no vein mask" in image["error"] for image in others] == [True, True]


def test_paper_rules_cut_a_photo(tmp_path, tray_photo):
    assert run("cut", tray_photo, "--rules", "paper", "--out", tmp_path).exit_code == 0
    result = json.loads((tmp_path / "cuts.json").read_text())
    assert result["settings"]["rules"] == "paper"
    assert (
        sum(leaf["unchecked"] and bool(leaf["cut"]) for leaf in result["images"][0]["leaves"]) > 9
    )
