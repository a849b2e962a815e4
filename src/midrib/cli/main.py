"""The commands and their options. Each imports its work late, so that `--help` is quick."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from midrib import __version__
from midrib.cli import label_commands
from midrib.cli.errors import explained
from midrib.core import defaults
from midrib.io.labels.options import Editor
from midrib.rendering.kinds import SceneKind

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Paths = Annotated[list[Path], typer.Argument(help="Photos, or folders to search for them.")]
Out = Annotated[Path, typer.Option(help="The folder to write to.")]
Model = Annotated[str, typer.Option(help="The leaf model: a bundled one's name, or a folder.")]
VeinModel = Annotated[str, typer.Option(help="The vein model: a bundled one's name, or a folder.")]
Overlays = Annotated[bool, typer.Option(help="Draw the result on each photo.")]
EditIn = Annotated[Editor | None, typer.Option(help="Also write labels to correct in this tool.")]


class Rules(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


def _show_version(asked: bool) -> None:
    if asked:
        print(f"midrib {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Finds leaves and veins in greenhouse photos, and plans cotyledon cuts for grafting."""


@app.command()
def leaves(
    paths: Paths,
    out: Out,
    model: Model = defaults.LEAF_MODEL,
    min_score: Annotated[
        float, typer.Option(help="Leaves below the default may overlap; use 0.05 to measure AP.")
    ] = defaults.MIN_SCORE,
    overlays: Overlays = True,
    edit_in: EditIn = None,
) -> None:
    """Outline and count every leaf."""
    from midrib.batch.jobs import LeavesJob
    from midrib.cli.photos import run

    with explained():
        run(LeavesJob(model, min_score), paths, out, overlays, edit_in)


@app.command()
def veins(
    paths: Paths,
    out: Out,
    model: Model = defaults.LEAF_MODEL,
    vein_model: VeinModel = defaults.VEIN_MODEL,
    overlays: Overlays = True,
    edit_in: EditIn = None,
) -> None:
    """Trace each leaf's midrib and branch veins."""
    from midrib.batch.jobs import VeinsJob
    from midrib.cli.photos import run

    with explained():
        run(VeinsJob(model, vein_model), paths, out, overlays, edit_in)


@app.command()
def cut(
    paths: Paths,
    out: Out,
    model: Model = defaults.CUT_LEAF_MODEL,
    vein_model: VeinModel = defaults.VEIN_MODEL,
    keep: Annotated[
        float, typer.Option(help="The fraction of the midrib to leave on the plant.")
    ] = defaults.KEEP,
    rules: Annotated[
        Rules, typer.Option(help="The pumpkin paper's rules make no safety check.")
    ] = Rules.DEFAULT,
    vein_masks: Annotated[
        bool, typer.Option("--vein-masks", help="The paths are vein masks, for --rules paper.")
    ] = False,
    overlays: Overlays = True,
) -> None:
    """Plan a cut across each pumpkin cotyledon, or say why it is skipped."""
    from midrib.batch.jobs import CutJob
    from midrib.batch.paper_jobs import MaskJob, PhotoJob
    from midrib.cli.photos import run

    if vein_masks and rules is not Rules.PAPER:
        raise typer.BadParameter("--vein-masks needs --rules paper. The default rules need photos.")
    with explained():
        from_photos = PhotoJob if rules is Rules.PAPER else CutJob
        job = MaskJob(keep) if vein_masks else from_photos(model, vein_model, keep)
        run(job, paths, out, overlays)


@app.command()
def render(
    out: Out,
    scene: Annotated[SceneKind, typer.Option(help="What to show.")] = SceneKind.TRAY,
    count: Annotated[int, typer.Option(min=1, help="How many scenes.")] = 1,
    seed: Annotated[int, typer.Option(min=0, help="Of the first scene; the rest count up.")] = 0,
    width: Annotated[int, typer.Option(help="In pixels.")] = 640,
    height: Annotated[int, typer.Option(help="In pixels.")] = 480,
) -> None:
    """Render synthetic scenes with exact labels, veins and depth."""
    from midrib.cli.render import run

    with explained():
        run(scene, range(seed, seed + count), (width, height), out)


app.add_typer(label_commands.app)
