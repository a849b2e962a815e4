"""Renders a data set with a progress bar."""

from pathlib import Path

import typer

from midrib.cli.progress import progress_bar
from midrib.rendering.data_set import render_data_set
from midrib.rendering.kinds import SceneKind


def run(kind: SceneKind, seeds: range, size: tuple[int, int], noisy: bool, out: Path) -> None:
    with progress_bar() as bar:
        task = bar.add_task("render", total=len(seeds))
        render_data_set(kind, seeds, size, out, on_scene=lambda: bar.advance(task), noisy=noisy)
    typer.echo(f"Scenes: {len(seeds)}\nResults are in {typer.format_filename(out)}")
