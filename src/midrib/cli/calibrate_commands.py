"""`midrib calibrate` and its options. Each command imports its work late."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from midrib.cli.options import command, pair

app = typer.Typer(no_args_is_help=True, help="Calibrate a camera, a robot and the kept fraction.")

Sheet = Annotated[Path, Option(help="A new PDF or PNG file.")]


@dataclass(frozen=True)
class BoardOptions:
    squares: Annotated[str, Option(help="Squares across and down.")] = "9x6"
    square_mm: Annotated[float, Option(help="A square's side, as printed.")] = 25
    chessboard: Annotated[bool, Option("--chessboard", help="It has no markers.")] = False

    def board(self) -> Any:
        from midrib.calibration.board import Board

        return Board(pair(self.squares, "--squares"), self.square_mm, self.chessboard)


@dataclass(frozen=True)
class Update:
    camera: Annotated[Path, Option(help="The camera file to add to.")]
    out: Annotated[Path | None, Option(help="A new file.", show_default="the camera file")] = None


@app.command()
@command
def board(out: Sheet, options: BoardOptions) -> None:
    """Make a ChArUco board or a chessboard to print."""
    from midrib.cli import calibrate

    calibrate.print_board(options.board(), out)


@app.command()
@command
def marker(
    out: Sheet, side_mm: Annotated[float, Option(min=5, max=500, help="Of the black square.")] = 40
) -> None:
    """Make a marker to print, for --marker-mm."""
    from midrib.cli import calibrate

    calibrate.print_marker(side_mm, out)


@app.command()
@command
def snapshot(
    source: Annotated[str, Argument(help="usb:0, rtsp://..., realsense: or a recording.")],
    out: Annotated[Path, Option(help="The folder to add to.")],
) -> None:
    """Save one frame; from a RealSense also its depth map and a camera file."""
    from midrib.cli import calibrate

    calibrate.snapshot(source, out)


@app.command()
@command
def camera(
    paths: Annotated[list[Path], Argument(help="Photos of the board, tilted in several ways.")],
    out: Annotated[Path, Option(help="A new camera file.")],
    options: BoardOptions,
    depth_unit_mm: Annotated[float | None, Option(help="Of its depth maps: 0.1 on a D405.")] = None,
) -> None:
    """Find a camera's intrinsics."""
    from midrib.cli import calibrate

    calibrate.intrinsics(paths, options.board(), depth_unit_mm, out)


@app.command()
@command
def plane(
    photo: Annotated[Path, Argument(help="Of the board, lying level.")],
    update: Update,
    options: BoardOptions,
    height_mm: Annotated[float, Option(help="Of the leaves, above the board.")] = 0,
) -> None:
    """Set the plane in which leaves are taken to lie, for a camera without depth."""
    from midrib.cli import calibrate

    calibrate.plane(photo, options.board(), height_mm, update.camera, update.out)


@app.command()
@command
def robot(
    pairs: Annotated[Path, Argument(help="A CSV of points, as seen and as touched.")],
    update: Update,
    options: BoardOptions,
    photo: Annotated[Path | None, Option(help="Of the board whose corners were touched.")] = None,
    frame: Annotated[str, Option(help="The name of the robot's frame.")] = "robot",
) -> None:
    """Find the camera-to-robot transform."""
    from midrib.cli import calibrate

    calibrate.robot(pairs, photo, options.board(), frame, update.camera, update.out)


@app.command()
@command
def keep(
    cuts: Annotated[Path, Argument(help="A CSV of real cuts: keep, kept_mm and removed_mm.")],
    update: Update,
) -> None:
    """Find the offset that makes real cuts keep the fraction asked for."""
    from midrib.cli import calibrate

    calibrate.keep(cuts, update.camera, update.out)
