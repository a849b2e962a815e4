"""A training step of the `fast` leaf model, batch included, in ms: with 4 crops and with 40."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from running import command

from midrib.io.labels.read import read_labels
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.training.leaves.crops import Crops
from midrib.training.leaves.task import leaf_task
from midrib.training.loop import train
from midrib.training.schedule import Schedule
from midrib.training.sources import Source

CROPS, STEPS = (4, 40), 4


def rows(work: Path) -> Iterator[tuple]:
    shutil.rmtree(folder := work / "steps", ignore_errors=True)
    command("render", "--scene", "canopy", "--count", 4, out=folder)
    yield "training step", *(_step_ms(folder, count) for count in CROPS)


def _step_ms(folder: Path, count: int) -> int:
    config, ends = BCNetConfig(), []
    crops = Crops([Source(read_labels(folder / "labels.json"))], config.strides)
    task, checkpoint = leaf_task(BCNet(config), crops, count), folder / f"{count}.checkpoint"
    train(*task, Schedule(steps=STEPS), checkpoint, lambda _, seconds, __: ends.append(seconds))
    return round(1000 * np.median(np.diff(ends)))
