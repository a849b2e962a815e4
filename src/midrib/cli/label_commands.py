"""The commands that read labels, and their options. Each imports its work late."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.cli.errors import explained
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
