"""The commands that read labels, and their options. Each imports its work late."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.cli.options import OnDevice, command
from midrib.core import defaults
from midrib.core.device import Device
from midrib.io.labels.options import Coordinates, Format

if TYPE_CHECKING:
    from midrib.io.labels.read import Reading

app = typer.Typer()

VeinPngs = Annotated[bool, typer.Option("--vein-pngs", help="Label PNGs hold veins, not leaves.")]


@dataclass(frozen=True)
class LabelSet:
    labels: Annotated[
        Path,
        typer.Argument(help="A file or folder of LabelMe, VIA, COCO, YOLO, CVAT or PNG labels."),
    ]
    images: Annotated[
        Path | None, typer.Option(help="The photos, if they aren't beside the labels.")
    ] = None
    renames: Annotated[
        list[str] | None,
        typer.Option(
            "--label", metavar="NAME=ROLE", help="What a label means, as in Fruit=background."
        ),
    ] = None
    coordinates: Annotated[
        Coordinates | None,
        typer.Option(help="The pixels drawn on, in photos with an EXIF rotation."),
    ] = None
    line_width_px: Annotated[
        float | None,
        typer.Option(
            min=1, max=1000, help="Of veins drawn as lines.", show_default="2.5% of length"
        ),
    ] = None

    def reading(self, vein_pngs: bool) -> "Reading":
        from midrib.io.labels.read import Reading
        from midrib.io.labels.roles import parse_renames

        renames = parse_renames(self.renames or [])
        return Reading(self.images, renames, self.coordinates, self.line_width_px, vein_pngs)


@app.command()
@command
def convert(
    given: LabelSet,
    to: Annotated[Format, typer.Option(help="The format to write.")],
    out: Annotated[Path, typer.Option(help="A new folder for the labels.")],
    vein_pngs: VeinPngs = False,
) -> None:
    """Check a set of labels and write it in another format."""
    from midrib.cli.convert import run

    run(given.labels, given.reading(vein_pngs), to, out)


@app.command()
@command
def evaluate(
    given: LabelSet,
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    predictions: Annotated[
        Path | None, typer.Option(help="A result file or folder to score, in place of a model.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="The leaf model.", show_default="each job's own")
    ] = None,
    vein_model: Annotated[str | None, typer.Option(help="The vein model.")] = None,
    vein_pngs: VeinPngs = False,
    device: OnDevice = Device.CPU,
) -> None:
    """Score leaves, veins and cuts against labels."""
    from midrib.cli.evaluate import run

    reading = given.reading(vein_pngs)
    run(given.labels, reading, predictions, model, vein_model, out)


class Trainable(StrEnum):
    LEAVES = "leaves"
    VEINS = "veins"


class Preset(StrEnum):
    PAPER = "paper"
    SMALL = "small"


@app.command()
@command
def train(
    task: Annotated[Trainable, typer.Argument(help="Which model to train.")],
    given: LabelSet,
    out: Annotated[Path, typer.Option(help="A new folder for the model.")],
    minutes: Annotated[
        float | None,
        typer.Option(
            min=0.01,
            max=100_000,
            help="Of training.",
            show_default=f"{defaults.TRAINING_MINUTES}, or a preset's epochs",
        ),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option("--from", help="The model to go on from.", show_default="the bundled one"),
    ] = None,
    preset: Annotated[
        Preset | None, typer.Option(help="Train a new network: the paper's, or one of CPU size.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change the preset, as in cbam=false."),
    ] = None,
    split_by: Annotated[
        str | None, typer.Option(help="What to hold out: an attribute, folder, day or photo.")
    ] = None,
    partly_labelled: Annotated[
        bool, typer.Option("--partly-labelled", help="Green without a label may be a leaf too.")
    ] = False,
) -> None:
    """Fine-tune a model on your labels. If it is stopped, the same command goes on."""
    from midrib.cli.train import run

    if preset and start:
        raise typer.BadParameter("--preset makes a new network, so it can't go on --from a model.")
    if settings and not preset:
        raise typer.BadParameter("--set changes a preset, so it needs --preset.")
    choices = {"start": start, "minutes": minutes, "split_by": split_by, "preset": preset}
    reading = given.reading(task is Trainable.VEINS)
    run(task.value, given.labels, reading, partly_labelled, settings or [], out, **choices)
