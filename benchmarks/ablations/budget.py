"""What every run shares: scenes, steps, the optimiser, and how a network's cost is measured."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from timeit import repeat

import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.rendering.data_set import LABELS_FILE, render_data_set
from midrib.rendering.kinds import SceneKind
from midrib.training.loop import train
from midrib.training.schedule import Schedule

TRAINING_SEEDS, TEST_SEEDS = range(100_000, 100_100), range(8000, 8020)
SCENE_SIZE = 416, 416


@dataclass(frozen=True)
class Budget:
    data: Path
    work: Path
    folder: Path  # this run's own
    steps: int
    seed: int

    def scenes(self, kind: SceneKind, seeds: range) -> list[LabelledPhoto]:
        folder = self.work / f"{kind}-{seeds.start}"
        if not (folder / LABELS_FILE).exists():
            render_data_set(kind, seeds, SCENE_SIZE, folder)
        return read_labels(folder / LABELS_FILE)

    def spend(self, objective: nn.Module, batches: Callable, rate: float) -> None:
        schedule = Schedule(learning_rate=rate, steps=self.steps, warm_up_steps=20, seed=self.seed)
        train(objective, batches, schedule, self.folder / "checkpoint")


def cost_of(network: nn.Module, frame: Callable[[], object]) -> dict[str, float]:
    """`frame` runs the network on one frame's work. A multiply-add counts as two operations."""
    network.eval().to(memory_format=torch.channels_last)
    with FlopCounterMode(display=False) as counter:
        frame()
    with torch.no_grad():
        seconds = min(repeat(frame, number=1, repeat=5))
    return {
        "Parameters, M": round(sum(p.numel() for p in network.parameters()) / 1e6, 2),
        "GFLOPs": round(counter.get_total_flops() / 1e9, 1),
        "Frames a second": round(1 / seconds, 1),
    }
