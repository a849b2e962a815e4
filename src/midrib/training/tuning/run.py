"""One run: split, train, export, and score before and after."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import PartialState

from midrib.batch.scoring import Scorer
from midrib.core.errors import MidribError
from midrib.evaluation.figures import Figures
from midrib.evaluation.metrics import rounded
from midrib.evaluation.photo import Tasks, figures_of
from midrib.inference.card import Card, Credit, Task, locate
from midrib.io.labels.photo import LabelledPhoto
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.model import DREFormer
from midrib.reporting.training import Outcome, write_report
from midrib.training.export import export, load_weights
from midrib.training.leaves.task import leaf_task
from midrib.training.loop import Schedule, train
from midrib.training.tuning import leaves, veins
from midrib.training.tuning.split import Split, split
from midrib.training.tuning.work import Work
from midrib.training.veins.batches import VeinBatches
from midrib.training.veins.objective import VeinObjective

CHECKPOINT_SECONDS = 20
GPU_WORKERS = 4


@dataclass(frozen=True)
class Request:
    task: Task
    photos: list[LabelledPhoto]
    start: str  # the model to go on from
    minutes: float
    split_by: str | None = None


def tune(request: Request, out: Path, show: Callable[[str, float], None]) -> Outcome | None:
    """`show` gets the stage and the seconds trained. Only the main process has an outcome."""
    folder, card = locate(request.start, request.task)
    parts, tasks = _labelled(request)
    machine = PartialState(cpu=not torch.cuda.is_available())
    way = leaves if request.task == "leaves" else veins
    with machine.main_process_first():
        work = Work(out, (request, card))
        show("Preparing", 0)
        sources = way.sources(parts.training, card, work, request.minutes)
    network: BCNet | DREFormer
    if request.task == "leaves":
        load_weights(network := BCNet(BCNetConfig(**card.config)), folder)
        job = leaf_task(network, sources)
    else:
        load_weights(network := DREFormer(DREFormerConfig(**card.config)), folder)
        job = VeinObjective(network), VeinBatches(sources, network.config.side_px)  # type: ignore[assignment]

    def on_step(seconds: float, losses: dict[str, float]) -> None:
        work.note_losses(seconds, losses)
        show("Training", seconds)

    workers = GPU_WORKERS * torch.cuda.is_available()
    schedule = Schedule(
        request.minutes, way.LEARNING_RATE, workers=workers, checkpoint_seconds=CHECKPOINT_SECONDS
    )
    steps = train(*job, schedule, work.checkpoint, on_step)
    if not machine.is_main_process:
        return None
    show("Exporting", 60 * request.minutes)
    export(network, _new_card(card, parts), out)
    show("Scoring", 60 * request.minutes)
    role = "model" if request.task == "leaves" else "vein_model"
    before, after = (_score(parts.validation, tasks, **{role: m}) for m in (request.start, out))
    used, held = ([photo.name for photo in part] for part in (parts.training, parts.validation))
    outcome = Outcome(request.start, request.minutes, steps, parts.by, used, held, before, after)
    write_report(out, outcome, work.losses())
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
    return leaves.without_helper(card).model_copy(update=changes)


def _score(photos: list[LabelledPhoto], tasks: Tasks, **model: str | Path) -> Figures:
    return rounded(figures_of(list(Scorer(tasks, **model)(photos))))
