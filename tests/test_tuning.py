"""`midrib train`."""

import json
import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from helpers import MIDRIB, run

import midrib
from midrib.core.errors import MidribError
from midrib.io.labels.options import Format
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.io.labels.write import write_labels
from midrib.networks.dreformer.model import DREFormer
from midrib.reporting.training import Outcome
from midrib.training.schedule import Schedule
from midrib.training.tuning.presets import preset
from midrib.training.tuning.shrink import shrunk
from midrib.training.tuning.split import split


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    run("render", "--out", folder, "--count", 3, "--width", 320, "--height", 256)
    return read_labels(folder)


def test_no_tray_is_on_both_sides_of_the_split():
    trays = [LabelledPhoto(Path(), (1, 1), [], attributes={"tray": n % 7}) for n in range(50)]
    parts = split(trays)
    one, other = ({p.attributes["tray"] for p in own} for own in (parts.training, parts.validation))
    assert (parts.by, one & other, len(one | other)) == ("tray", set(), 7)
    assert 5 <= len(parts.validation) <= 15
    with pytest.raises(MidribError, match=r"offer.*tray"):
        split(trays, "plant")


def test_augmented_copies_stay_together(photos):
    copies = [replace(p, name=f"{p.name}.rf.{n:032}.jpg") for p in photos for n in range(3)]
    assert [photo.path for photo in split(copies).validation] in [[p.path] * 3 for p in photos]


def test_a_shrunk_photo_keeps_its_labels_in_place(photos, tmp_path):
    small = shrunk(photos[0], 0.5, tmp_path / "small.jpg")
    assert small.pixels().shape == (128, 160, 3)
    large, leaf = (max(p.leaves, key=lambda leaf: leaf.area_px) for p in (photos[0], small))
    box = np.divide(photos[0].mask(large.segmentation).box, 2)
    assert small.mask(leaf.segmentation).box == pytest.approx(box, abs=1.5)
    assert leaf.midrib == pytest.approx((large.midrib + 0.5) / 2 - 0.5)


def test_a_worse_result_is_called_worse():
    outcome = Outcome("fast", 1, 1, "photo", [], [], {"sbd": 70}, {"sbd": 69})
    assert "worse" in outcome.summary()[-1]
    assert "worse" not in replace(outcome, after={"sbd": 71}).summary()[-1]


def test_a_killed_run_goes_on_and_leaves_a_model(photos, tmp_path):
    write_labels(
        [replace(photo, leaves=[]) for photo in photos], Format.LABELME, tmp_path / "veins"
    )
    words = ["train", "veins", tmp_path / "veins", "--out", tmp_path / "model", "--minutes", "0.05"]
    with subprocess.Popen([MIDRIB, *words]) as first:
        while not (tmp_path / "model/.work/checkpoint").exists() and first.poll() is None:
            time.sleep(0.05)
        first.send_signal(signal.SIGKILL)
    assert "other labels or settings" in run(*words[:-1], "0.06").output
    second = subprocess.run([MIDRIB, *words], check=True, capture_output=True, text=True)
    assert "Training, minute" not in second.stderr
    record = json.loads((tmp_path / "model/training.json").read_text())
    assert record["steps"] > 0
    assert record["after"]["main_centre_line_f1"] > 50
    assert midrib.plan_cuts(photos[0].path, vein_model=tmp_path / "model").cuts
    assert "not empty" in run(*words).output


def test_two_processes_train_one_leaf_model(photos, tmp_path):
    torchrun = [MIDRIB.with_name("torchrun"), "--nproc-per-node=2", "--no-python"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    labels = photos[0].path.parents[1]
    words = ["train", "leaves", labels, "--from", "fast", "--out", tmp_path, "--minutes", "0.05"]
    done = subprocess.run(
        [*torchrun, *loopback, MIDRIB, *words], check=True, stdout=subprocess.PIPE
    )
    assert done.stdout.count(b"Use it with") == 1
    assert json.loads((tmp_path / "training.json").read_text())["after"]["sbd"] > 50
    assert len(midrib.find_leaves(photos[0].path, model=tmp_path)) > 10


def test_the_papers_vein_network_has_72_million_parameters():
    with torch.device("meta"):
        network = DREFormer(preset("veins", "paper", {})[0])
    assert sum(p.numel() for p in network.parameters()) == pytest.approx(72e6, rel=0.01)


def test_the_cucumber_papers_rate_halves_every_fifth_of_the_run():
    schedule = Schedule(steps=1000, stages=5, decay_share=0, precision="no")
    assert [schedule.rate_share(step, 0) for step in (199, 200, 999)] == [1, 0.5, 1 / 16]


@pytest.mark.parametrize(
    ("change", "cause"), [("sfc=false", "scf"), ("attention=x", "'nec'"), ("scf", "NAME=VALUE")]
)
def test_a_wrong_setting_is_named_before_training(photos, tmp_path, change, cause):
    words = "train", "veins", photos[0].path.parents[1], "--preset", "small", "--set", change
    assert cause in run(*words, "--out", tmp_path / "model").stderr
    assert not (tmp_path / "model").exists()


def test_a_whole_frame_vein_model_trains_and_serves_the_ordinary_commands(photos, tmp_path):
    labels, model = photos[0].path.parents[1], tmp_path / "model"
    changes = [f"--set={c}" for c in ("side_px=128", "epochs=3", "batch=2", "dn=false")]
    assert (
        run("train", "veins", labels, "--preset", "small", *changes, "--out", model).exit_code == 0
    )
    assert json.loads((model / "training.json").read_text())["steps"] == 3
    for words in (["veins", "--model", "fast"], ["cut"], ["cut", "--rules", "paper"]):
        assert run(*words, photos[0].path, "--vein-model", model, "--out", tmp_path).exit_code == 0
