"""The one training loop: budgeted, resumable, on any device."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from numpy.random import Generator
from torch import nn
from torch.utils.data import DataLoader

from midrib.core.arrays import Array
from midrib.io.atomic import replacing
from midrib.training.optimisers import optimiser_for
from midrib.training.schedule import Schedule
from midrib.training.sources import Batches

log = logging.getLogger(__name__)
MAX_GRADIENT_NORM = 10.0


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
    on_step: Callable[[int, float, dict[str, float]], None] = lambda step, seconds, losses: None,
) -> int:
    """Trains `objective`, which maps a batch to named losses, and returns the steps taken.

    If `checkpoint` exists the run goes on from it, with the budget that it has left.
    """
    # A batch without some kind of label leaves that head without a gradient.
    unused = DistributedDataParallelKwargs(find_unused_parameters=True)
    accelerator = Accelerator(
        cpu=not torch.cuda.is_available(),
        mixed_precision=schedule.precision,
        kwargs_handlers=[unused],
    )
    objective.to(accelerator.device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = optimiser_for(objective, schedule)
    step, seconds = _resume(checkpoint, objective, optimiser)
    model = accelerator.prepare(objective)
    batches = Batches(make_batch, [schedule.seed, step, accelerator.process_index])
    recent: dict[str, list[float]] = defaultdict(list)
    started, saved_at = time.monotonic() - seconds, seconds

    for batch in DataLoader(batches, batch_size=None, num_workers=schedule.workers):
        if schedule.share_done(step, seconds) == 1:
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
            on_step(step, seconds, {name: recent[name][-1] for name in terms})
        is_last = schedule.share_done(step, seconds) == 1
        due = is_last or seconds >= saved_at + schedule.checkpoint_seconds
        if due and accelerator.is_main_process:
            _save(checkpoint, objective, optimiser, step, seconds)
            means = " ".join(f"{name} {sum(v) / len(v):.3f}" for name, v in recent.items())
            log.info("%.1f min, step %d: %s", seconds / 60, step, means)
        if due:
            saved_at, recent = seconds, defaultdict(list)
    accelerator.unwrap_model(model, keep_fp32_wrapper=False).cpu().eval()
    return step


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
