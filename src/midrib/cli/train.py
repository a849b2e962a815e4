"""Fine-tunes a model with a progress bar, and says how it went."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import typer

from midrib.cli.progress import progress_bar
from midrib.core.errors import MidribError
from midrib.inference.card import Task
from midrib.io.labels.read import Reading, read_labels

EXTRA = "torch", "timm", "accelerate", "onnx", "onnxscript", "safetensors"


def run(
    task: Task,
    labels: Path,
    reading: Reading,
    partly_labelled: bool,
    start: str,
    minutes: float,
    split_by: str | None,
    out: Path,
) -> None:
    if not all(map(find_spec, EXTRA)):
        raise MidribError(
            "Training needs the 'train' extra: pip install '.[train]' in midrib's folder"
        )
    photos = read_labels(labels, replace(reading, decode=True))
    if partly_labelled:
        photos = [replace(photo, complete=False) for photo in photos]

    from midrib.training.tuning.run import Request, tune

    with progress_bar() as bar:
        clock, said = bar.add_task("", total=60 * minutes), set()

        def show(stage: str, seconds: float) -> None:
            bar.update(clock, description=stage, completed=seconds)
            line = f"{stage}, minute {seconds // 60 + 1:.0f}" if stage == "Training" else stage
            if bar.disable and line not in said:  # a log file gets lines in place of the bar
                bar.console.print(line)
                said.add(line)

        outcome = tune(Request(task, photos, start, minutes, split_by), out, show)
    if outcome:
        option = "--model" if task == "leaves" else "--vein-model"
        typer.echo(
            "\n".join([*outcome.summary(), f"Use it with {option} {typer.format_filename(out)}"])
        )
