"""Writes a set of labels in another format."""

from pathlib import Path

import typer

from midrib.io.labels.options import Format
from midrib.io.labels.read import Reading, read_labels
from midrib.io.labels.write import write_labels


def run(labels: Path, reading: Reading, to: Format, out: Path) -> None:
    photos = read_labels(labels, reading)
    lost = write_labels(photos, to, out)
    typer.echo(f"Photos: {len(photos)}\nLeaves: {sum(len(photo.leaves) for photo in photos)}")
    if lost:
        typer.echo(f"Warning: {to} can't hold {', '.join(lost)}.", err=True)
    typer.echo(f"Labels are in {typer.format_filename(out)}")
