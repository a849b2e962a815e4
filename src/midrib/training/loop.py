"""The one training loop: time-budgeted, resumable, on any device."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from numpy.random import Generator
from timm.optim import muon
from torch import nn
from torch.utils.data import DataLoader

from midrib.core.arrays import Array
from midrib.io.atomic import replacing
from midrib.training.precision import fastest_precision
from midrib.training.sources import Batches

log = logging.getLogger(__name__)
WARM_UP_STEPS = 60
MAX_GRADIENT_NORM = 10.0


@dataclass(frozen=True)
class Schedule:
    minutes: float
    learning_rate: float = 2e-3
    backbone_rate_share: float = 0.4  # pretrained weights move more slowly
    weight_decay: float = 0.05
    decay_share: float = 0.7  # the rate falls to zero over this last part of the time
    precision: str = field(default_factory=fastest_precision)
    workers: int = 0  # processes that make batches; worth having beside a GPU
    checkpoint_seconds: float = 60
    seed: int = 0

    def rate_share(self, step: int, seconds: float) -> float:
        left = max(0.0, 1 - seconds / (60 * self.minutes))
        return min(1, (step + 1) / WARM_UP_STEPS) * min(1, left / self.decay_share)


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Vanishing probabilities slow a CPU many times over."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def train(
    objective: nn.Module,
    make_batch: Callable[[Generator], dict[str, Array]],
    schedule: Schedule,
    checkpoint: Path,
    on_step: Callable[[float, dict[str, float]], None] = lambda seconds, losses: None,
) -> int:
    """Trains `objective`, which maps a batch to named losses, and returns the steps taken.

    If `checkpoint` exists the run goes on from it, with the time that it has left.
    """
    # A batch without some kind of label leaves that head without a gradient.
    unused = DistributedDataParallelKwargs(find_unused_parameters=True)
    accelerator = Accelerator(
        cpu=not torch.cuda.is_available(),
        mixed_precision=schedule.precision,
        kwargs_handlers=[unused],
    )
    objective.to(accelerator.device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = _optimiser(objective, schedule)
    step, seconds = _resume(checkpoint, objective, optimiser)
    model = accelerator.prepare(objective)
    batches = Batches(make_batch, [schedule.seed, step, accelerator.process_index])
    recent: dict[str, list[float]] = defaultdict(list)
    started, saved_at = time.monotonic() - seconds, seconds

    for batch in DataLoader(batches, batch_size=None, num_workers=schedule.workers):
        if seconds >= 60 * schedule.minutes:
            break
        for group in optimiser.param_groups:
            group["lr"] = group["peak_rate"] * schedule.rate_share(step, seconds)
        terms = model({key: value.to(accelerator.device) for key, value in batch.items()})
        accelerator.backward(sum(terms.values()))
        if math.isfinite(nn.utils.clip_grad_norm_(model.parameters(), MAX_GRADIENT_NORM)):
            optimiser.step()
        optimiser.zero_grad()
        for name, value in terms.items():
            recent[name].append(value.item())

        # Every process must agree on the time, or they would stop at different steps.
        elapsed = torch.tensor(time.monotonic() - started, device=accelerator.device)
        step, seconds = step + 1, float(accelerator.reduce(elapsed, "mean"))
        if accelerator.is_main_process:
            on_step(seconds, {name: recent[name][-1] for name in terms})
        due = seconds >= min(saved_at + schedule.checkpoint_seconds, 60 * schedule.minutes)
        if due and accelerator.is_main_process:
            _save(checkpoint, objective, optimiser, step, seconds)
            means = " ".join(f"{name} {sum(v) / len(v):.3f}" for name, v in recent.items())
            log.info("%.1f min, step %d: %s", seconds / 60, step, means)
        if due:
            saved_at, recent = seconds, defaultdict(list)
    accelerator.unwrap_model(model, keep_fp32_wrapper=False).cpu().eval()
    return step


def _optimiser(objective: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[tuple[bool, bool], list[nn.Parameter]] = defaultdict(list)
    for name, parameter in objective.named_parameters():
        if parameter.requires_grad:
            groups[".backbone." in name, parameter.ndim > 1].append(parameter)
    settings: list[dict[str, Any]] = [
        {
            "params": parameters,
            "peak_rate": schedule.learning_rate * (schedule.backbone_rate_share if slow else 1),
            "weight_decay": schedule.weight_decay if decays else 0,
        }
        for (slow, decays), parameters in groups.items()
    ]
    # timm has no setting for this. Its bfloat16 is 60 times slower on a CPU that lacks the type.
    dtype = torch.bfloat16 if schedule.precision == "bf16" else torch.float32
    muon.zeropower_via_newtonschulz = partial(muon.zeropower_via_newtonschulz, dtype=dtype)
    return muon.Muon(settings, momentum=0.9, nesterov=True)


def _resume(
    path: Path, objective: nn.Module, optimiser: torch.optim.Optimizer
) -> tuple[int, float]:
    if not path.exists():
        return 0, 0.0
    state = torch.load(path, map_location="cpu", weights_only=True)
    objective.load_state_dict(state["weights"])
    optimiser.load_state_dict(state["optimiser"])
    return state["step"], state["seconds"]


def _save(
    path: Path, objective: nn.Module, optimiser: torch.optim.Optimizer, step: int, seconds: float
) -> None:
    state = {"weights": objective.state_dict(), "optimiser": optimiser.state_dict()}
    with replacing(path) as draft, draft.open("wb") as file:
        torch.save(state | {"step": step, "seconds": seconds}, file)
