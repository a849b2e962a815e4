"""One run: split, train, export, and score before and after."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState

from midrib.batch.scoring import Scorer
from midrib.core import defaults
from midrib.core.errors import MidribError
from midrib.evaluation.figures import Figures
from midrib.evaluation.metrics import rounded
from midrib.evaluation.photo import Tasks, figures_of
from midrib.inference.card import Card, Credit, Task, locate
from midrib.io.labels.photo import LabelledPhoto
from midrib.reporting.training import Outcome, write_report
from midrib.training.export import export
from midrib.training.loop import train
from midrib.training.tuning import anew, leaves, veins
from midrib.training.tuning.presets import preset
from midrib.training.tuning.split import Split, split
from midrib.training.tuning.threshold import fit_threshold
from midrib.training.tuning.work import Work

CHECKPOINT_SECONDS = 20
GPU_WORKERS = 4


@dataclass(frozen=True)
class Request:
    task: Task
    photos: list[LabelledPhoto]
    start: str | None = None  # the model to go on from, if not the bundled one
    minutes: float | None = None
    split_by: str | None = None
    preset: str | None = None  # trains a new network
    changes: dict[str, Any] = field(default_factory=dict)  # to the preset


def tune(request: Request, out: Path, show: Callable[[str, float], None]) -> Outcome | None:
    """`show` gets the stage and the share trained. Only the main process has an outcome."""
    for_leaves = request.task == "leaves"
    rival = request.start or (defaults.LEAF_MODEL if for_leaves else defaults.VEIN_MODEL)
    rival_card = locate(rival, request.task)[1]
    settings = request.preset and preset(request.task, request.preset, request.changes)
    parts, tasks = _labelled(request)
    machine = PartialState(cpu=not torch.cuda.is_available())
    with machine.main_process_first():
        work = Work(out, (request, rival_card))
        show("Preparing", 0)
        if settings:
            course = anew.course(parts.training, *settings, work, request.minutes)
        else:
            minutes = request.minutes or defaults.TRAINING_MINUTES
            way = leaves if for_leaves else veins
            course = way.course(parts.training, request.start, work, minutes)
    workers = GPU_WORKERS * torch.cuda.is_available()
    schedule = replace(
        course.schedule,
        steps=course.schedule.steps / machine.num_processes,
        workers=workers,
        checkpoint_seconds=CHECKPOINT_SECONDS,
    )

    def on_step(step: int, seconds: float, losses: dict[str, float]) -> None:
        work.note_losses(seconds, losses)
        if (done := schedule.share_done(step, seconds)) < 1:
            show(f"Training, minute {seconds // 60 + 1:.0f}", done)

    steps = train(course.objective, course.batches, schedule, work.checkpoint, on_step)
    if not machine.is_main_process:
        return None
    show("Exporting", 1)
    export(course.network, _new_card(course.card, parts), out)
    show("Scoring", 1)
    if for_leaves:
        fit_threshold(out, parts.training)
    role = "model" if for_leaves else "vein_model"
    before, after = (_score(parts.validation, tasks, **{role: m}) for m in (rival, out))
    used, held = ([photo.name for photo in part] for part in (parts.training, parts.validation))
    losses = work.losses()
    minutes = round(max(step["minutes"] for step in losses), 2)
    outcome = Outcome(rival, minutes, steps, parts.by, used, held, before, after)
    write_report(out, outcome, losses)
    work.remove()
    return outcome


def _labelled(request: Request) -> tuple[Split, Tasks]:
    """Photos with nothing to find are trained on, but can't judge the result."""
    offered = Tasks.of(request.photos)
    if request.task == "leaves":
        tasks, lack = Tasks(leaves=offered.leaves), "leaves"
    else:
        tasks, lack = Tasks(False, offered.veins, offered.cuts), "veins, or cotyledons with midribs"
    useful = [photo for photo in request.photos if Tasks.of([photo]).shares(tasks)]
    if not useful:
        raise MidribError(f"The labels hold no {lack}.")
    parts = split(useful, request.split_by)
    training = [photo for photo in request.photos if photo not in parts.validation]
    return Split(training, parts.validation, parts.by), tasks


def _new_card(card: Card, parts: Split) -> Card:
    own = Credit(name=f"{len(parts.training)} photos", source="the user's labels", licence="")
    changes = {"training_data": [*card.training_data, own], "recipe": "midrib train", "scores": {}}
    return card.model_copy(update=changes)


def _score(photos: list[LabelledPhoto], tasks: Tasks, **model: str | Path) -> Figures:
    return rounded(figures_of(list(Scorer(tasks, **model)(photos))))
