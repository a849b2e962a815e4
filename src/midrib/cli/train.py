"""Trains a model with a progress bar, and says how it went."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import typer
import yaml

from midrib.cli.progress import progress_bar
from midrib.core.errors import MidribError
from midrib.core.extras import needs
from midrib.inference.card import Task
from midrib.io.labels.read import Reading, read_labels

EXTRA = "torch", "timm", "accelerate", "onnx", "onnxscript", "safetensors"


def run(
    task: Task,
    labels: Path,
    reading: Reading,
    partly_labelled: bool,
    settings: list[str],
    out: Path,
    **choices: Any,
) -> None:
    """`choices` are fields of a `Request`."""
    needs("train", *EXTRA)
    changes = dict(map(_parsed, settings))
    photos = read_labels(labels, replace(reading, decode=True))
    if partly_labelled:
        photos = [replace(photo, complete=False) for photo in photos]

    from midrib.training.tuning.run import Request, tune

    with progress_bar() as bar:
        clock, said = bar.add_task("", total=100), set()

        def show(stage: str, done: float) -> None:
            bar.update(clock, description=stage, completed=100 * done)
            if bar.disable and stage not in said:  # a log file gets lines in place of the bar
                bar.console.print(f"{done:.0%} {stage}")
                said.add(stage)

        outcome = tune(Request(task, photos, changes=changes, **choices), out, show)
    if outcome:
        option = "--model" if task == "leaves" else "--vein-model"
        typer.echo(
            "\n".join([*outcome.summary(), f"Use it with {option} {typer.format_filename(out)}"])
        )


def _parsed(setting: str) -> tuple[str, Any]:
    try:
        name, value = setting.split("=")
        return name, yaml.safe_load(value)
    except (ValueError, yaml.YAMLError) as error:
        raise MidribError(f"--set takes NAME=VALUE, as in cbam=false, not '{setting}'.") from error
