"""The commands and their options. Each imports its work late, so that `--help` is quick."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from midrib import __version__
from midrib.cli import calibrate_commands, label_commands, machine_commands
from midrib.cli.options import Batch, Cutting, Model, VeinModel, command
from midrib.core import defaults
from midrib.io.labels.options import Editor
from midrib.rendering.kinds import SceneKind

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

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
@command
def leaves(
    batch: Batch,
    model: Model = defaults.LEAF_MODEL,
    min_score: Annotated[
        float, typer.Option(help="Leaves below the default may overlap; use 0.05 to measure AP.")
    ] = defaults.MIN_SCORE,
    edit_in: EditIn = None,
) -> None:
    """Outline, count and measure every leaf."""
    from midrib.batch.jobs import LeavesJob
    from midrib.cli.photos import run

    run(LeavesJob(model, min_score), batch, edit_in)


@app.command()
@command
def veins(
    batch: Batch,
    model: Model = defaults.LEAF_MODEL,
    vein_model: VeinModel = defaults.VEIN_MODEL,
    edit_in: EditIn = None,
) -> None:
    """Trace and measure each leaf's midrib and branch veins."""
    from midrib.batch.jobs import VeinsJob
    from midrib.cli.photos import run

    run(VeinsJob(model, vein_model), batch, edit_in)


@app.command()
@command
def cut(
    batch: Batch,
    cutting: Cutting,
    rules: Annotated[
        Rules, typer.Option(help="The pumpkin paper's rules make no safety check.")
    ] = Rules.DEFAULT,
    vein_masks: Annotated[
        bool, typer.Option("--vein-masks", help="The paths are vein masks, for --rules paper.")
    ] = False,
) -> None:
    """Plan a cut across each pumpkin cotyledon, or say why it is skipped."""
    from midrib.batch.paper_jobs import MaskJob, PhotoJob
    from midrib.cli.photos import run

    job = cutting.job()
    if rules is Rules.PAPER:
        if cutting.blade_mm or cutting.may_move:
            raise typer.BadParameter("--rules paper knows nothing of the blade.")
        job = MaskJob(cutting.keep) if vein_masks else PhotoJob(job)
    elif vein_masks:
        raise typer.BadParameter("--vein-masks needs --rules paper. The default rules need photos.")
    run(job, batch)


@app.command()
@command
def track(
    batch: Batch,
    model: Model = defaults.LEAF_MODEL,
    series_by: Annotated[
        str | None, typer.Option(help="Your column that tells cameras or plants apart.")
    ] = None,
) -> None:
    """Follow each leaf through a fixed camera's time-lapse, and chart its growth."""
    from midrib.batch.jobs import LeavesJob
    from midrib.cli.photos import run

    run(LeavesJob(model), batch, track=True, series_by=series_by)


@app.command()
@command
def render(
    out: Annotated[Path, typer.Option(help="A new folder.")],
    scene: Annotated[SceneKind, typer.Option(help="What to show.")] = SceneKind.TRAY,
    count: Annotated[int, typer.Option(min=1, help="How many scenes.")] = 1,
    seed: Annotated[int, typer.Option(min=0, help="Of the first scene; the rest count up.")] = 0,
    width: Annotated[int, typer.Option(help="In pixels.")] = 640,
    height: Annotated[int, typer.Option(help="In pixels.")] = 480,
    noise: Annotated[bool, typer.Option(help="Add a depth camera's noise and holes.")] = False,
) -> None:
    """Render synthetic scenes with exact labels, veins and depth."""
    from midrib.cli.render import run

    run(scene, range(seed, seed + count), (width, height), noise, out)


app.add_typer(label_commands.app)
app.add_typer(machine_commands.app)
app.add_typer(calibrate_commands.app, name="calibrate")
