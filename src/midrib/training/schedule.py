"""How long a run lasts, and how fast it learns along the way."""

import math
from dataclasses import dataclass, field
from typing import Literal

from midrib.training.precision import fastest_precision

Optimiser = Literal["muon", "adam", "sgd"]


@dataclass(frozen=True)
class Schedule:
    """A run ends after `minutes` or after `steps`, whichever comes first."""

    minutes: float = math.inf
    learning_rate: float = 2e-3
    steps: float = math.inf
    optimiser: Optimiser = "muon"
    backbone_rate_share: float = 0.4  # pretrained weights move more slowly
    weight_decay: float = 0.05
    warm_up_steps: int = 60
    decay_share: float = 0.7  # the rate falls to zero over this last part of the run
    stages: float = 1  # of equal length; each has half the rate of the one before
    precision: str = field(default_factory=fastest_precision)
    workers: int = 0  # processes that make batches; worth having beside a GPU
    checkpoint_seconds: float = 60
    seed: int = 0

    def share_done(self, step: int, seconds: float) -> float:
        return min(1.0, max(step / self.steps, seconds / (60 * self.minutes)))

    def rate_share(self, step: int, seconds: float) -> float:
        done = self.share_done(step, seconds)
        decay = min(1, (1 - done) / self.decay_share) if self.decay_share else 1
        return min(1, (step + 1) / self.warm_up_steps) * decay * 0.5 ** int(done * self.stages)
