"""The commands that read labels, and their options. Each imports its work late."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.cli.errors import explained
from midrib.core import defaults
from midrib.io.labels.options import Coordinates, Format

if TYPE_CHECKING:
    from midrib.io.labels.read import Reading

app = typer.Typer()

Labels = Annotated[
    Path, typer.Argument(help="A file or folder of LabelMe, VIA, COCO, YOLO, CVAT or PNG labels.")
]
Images = Annotated[Path | None, typer.Option(help="The photos, if they aren't beside the labels.")]
Renames = Annotated[
    list[str] | None,
    typer.Option(
        "--label", metavar="NAME=ROLE", help="What a label means, as in Fruit=background."
    ),
]
DrawnOn = Annotated[
    Coordinates | None, typer.Option(help="The pixels drawn on, in photos with an EXIF rotation.")
]
LineWidth = Annotated[
    float | None,
    typer.Option(min=1, max=1000, help="Of veins drawn as lines.", show_default="2.5% of length"),
]
VeinPngs = Annotated[bool, typer.Option("--vein-pngs", help="Label PNGs hold veins, not leaves.")]


def _reading(
    images: Path | None,
    renames: list[str] | None,
    coordinates: Coordinates | None,
    line_width_px: float | None,
    vein_pngs: bool,
) -> "Reading":
    from midrib.io.labels.read import Reading
    from midrib.io.labels.roles import parse_renames

    return Reading(images, parse_renames(renames or []), coordinates, line_width_px, vein_pngs)


@app.command()
def convert(
    labels: Labels,
    to: Annotated[Format, typer.Option(help="The format to write.")],
    out: Annotated[Path, typer.Option(help="A new folder for the labels.")],
    images: Images = None,
    renames: Renames = None,
    coordinates: DrawnOn = None,
    line_width_px: LineWidth = None,
    vein_pngs: VeinPngs = False,
) -> None:
    """Check a set of labels and write it in another format."""
    from midrib.cli.convert import run

    with explained():
        run(labels, _reading(images, renames, coordinates, line_width_px, vein_pngs), to, out)


@app.command()
def evaluate(
    labels: Labels,
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    predictions: Annotated[
        Path | None, typer.Option(help="A result file or folder to score, in place of a model.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="The leaf model.", show_default="each job's own")
    ] = None,
    vein_model: Annotated[str | None, typer.Option(help="The vein model.")] = None,
    images: Images = None,
    renames: Renames = None,
    coordinates: DrawnOn = None,
    line_width_px: LineWidth = None,
    vein_pngs: VeinPngs = False,
) -> None:
    """Score leaves, veins and cuts against labels."""
    from midrib.cli.evaluate import run

    with explained():
        reading = _reading(images, renames, coordinates, line_width_px, vein_pngs)
        run(labels, reading, predictions, model, vein_model, out)


class Trainable(StrEnum):
    LEAVES = "leaves"
    VEINS = "veins"


@app.command()
def train(
    task: Annotated[Trainable, typer.Argument(help="Which model to train.")],
    labels: Labels,
    out: Annotated[Path, typer.Option(help="A new folder for the model.")],
    minutes: Annotated[float, typer.Option(min=0.01, max=100_000, help="Of training.")] = 10,
    start: Annotated[
        str | None,
        typer.Option("--from", help="The model to go on from.", show_default="the bundled one"),
    ] = None,
    split_by: Annotated[
        str | None, typer.Option(help="What to hold out: an attribute, folder, day or photo.")
    ] = None,
    partly_labelled: Annotated[
        bool, typer.Option("--partly-labelled", help="Green without a label may be a leaf too.")
    ] = False,
    images: Images = None,
    renames: Renames = None,
    coordinates: DrawnOn = None,
    line_width_px: LineWidth = None,
) -> None:
    """Fine-tune a model on your labels. If it is stopped, the same command goes on."""
    from midrib.cli.train import run

    veins = task is Trainable.VEINS
    start = start or (defaults.VEIN_MODEL if veins else defaults.LEAF_MODEL)
    with explained():
        reading = _reading(images, renames, coordinates, line_width_px, veins)
        run(task.value, labels, reading, partly_labelled, start, minutes, split_by, out)
