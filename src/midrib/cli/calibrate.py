"""Reads what a calibration needs, saves the result, and reports its residuals."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import typer
from PIL import Image

from midrib.calibration.board import Board, View, marker_picture
from midrib.calibration.intrinsics import Residuals, board_in_camera, fit_intrinsics, fit_plane
from midrib.calibration.keep import fit_keep
from midrib.calibration.robot import fit_robot
from midrib.core.arrays import Array
from midrib.core.camera import Camera
from midrib.core.errors import MidribError
from midrib.core.frame import Frame
from midrib.geometry.projection import rays
from midrib.io.atomic import replacing
from midrib.io.camera import read_camera, write_camera
from midrib.io.depth import gauged
from midrib.io.folders import find_photos
from midrib.io.photos import read_frame
from midrib.io.sheets import Table, read_table
from midrib.sources.live import FIRST_FRAME_SECONDS, camera_at, is_camera
from midrib.sources.recordings import recorded

SQUARE_PX, MARKER_PX, MM_PER_INCH = 300, 600, 25.4
IN_CAMERA, IN_ROBOT = ([f"{frame}_{axis}_mm" for axis in "xyz"] for frame in ("camera", "robot"))
IN_PHOTO, ON_BOARD = ["x_px", "y_px", "depth_mm"], ["corner_column", "corner_row"]


def print_board(board: Board, out: Path) -> None:
    _print(board.picture(SQUARE_PX), SQUARE_PX / board.square_mm, out)
    typer.echo(
        f"Print it at 100%, mount it flat, and check that a square is {board.square_mm:g} mm."
    )


def print_marker(side_mm: float, out: Path) -> None:
    _print(marker_picture(MARKER_PX), MARKER_PX / side_mm, out)
    typer.echo(
        f"Print it at 100%, keep its white margin, and check that it is {side_mm:g} mm wide."
    )


def snapshot(source: str, out: Path) -> None:
    if is_camera(source):
        with camera_at(source).running() as live:
            shot = live.fresh(FIRST_FRAME_SECONDS)
    else:
        shot = next(recorded(source, Path(source), 0))
    if not shot or not isinstance(frame := shot.photo, Frame):
        raise MidribError(str(shot.photo) if shot else "The camera has stopped.")
    name = next(f"{n:03}.png" for n in count(1) if not any(out.glob(f"*/{n:03}.png")))
    for folder, pixels in (("photos", frame.pixels), ("depth", frame.depth)):
        if pixels is not None:
            with replacing(out / folder / name) as draft:
                Image.fromarray(pixels).save(draft)
    if frame.camera and not (out / "camera.json").exists():
        write_camera(out / "camera.json", frame.camera, {}, None)
    typer.echo(f"Saved {typer.format_filename(out / 'photos' / name)}")


def intrinsics(paths: list[Path], board: Board, depth_unit_mm: float | None, out: Path) -> None:
    _check_new(out)
    views, sizes = [], set()
    for name, path in find_photos(paths).items():
        sizes.add((frame := read_frame(path)).size)
        if view := board.find(frame.pixels):
            views.append(view)
        else:
            typer.echo(f"No board in {typer.format_filename(name)}", err=True)
    if len(sizes) > 1:
        raise MidribError(f"The photos must be of one size and orientation, not {sorted(sizes)}.")
    camera, residuals = fit_intrinsics(views, sizes.pop())
    _save("camera", replace(camera, depth_unit_mm=depth_unit_mm), residuals, None, out)


def plane(photo: Path, board: Board, height_mm: float, file: Path, out: Path | None) -> None:
    camera = read_camera(file)
    _save("plane", *fit_plane(camera, *_view(photo, board, camera), height_mm), file, out)


def robot(
    pairs: Path, photo: Path | None, board: Board, frame: str, file: Path, out: Path | None
) -> None:
    camera, table = read_camera(file), read_table(pairs)
    touched, seen = table.numbers(*IN_ROBOT), _seen(table, photo, board, camera)
    _save("robot", *fit_robot(camera, seen, touched, frame), file, out)


def keep(cuts: Path, file: Path, out: Path | None) -> None:
    columns = read_table(cuts).numbers("keep", "kept_mm", "removed_mm").T
    _save("keep", *fit_keep(read_camera(file), *columns), file, out)


def _seen(table: Table, photo: Path | None, board: Board, camera: Camera) -> Array:
    """The points in the camera's frame."""
    if table.has(*IN_CAMERA):
        return table.numbers(*IN_CAMERA)
    if table.has(*IN_PHOTO):
        return rays(camera, table.numbers(*IN_PHOTO[:2])) * table.numbers(IN_PHOTO[2])
    # A chessboard looks the same when turned round, so its corners have no sure numbers.
    if table.has(*ON_BOARD) and photo and not board.plain:
        corners = np.pad(table.numbers(*ON_BOARD) - 1, ((0, 0), (0, 1))) * board.square_mm
        return board_in_camera(camera, *_view(photo, board, camera))[0](corners)
    raise MidribError(
        f"{table.path} needs the columns {', '.join(IN_CAMERA)}; or {', '.join(IN_PHOTO)}; "
        f"or {', '.join(ON_BOARD)} with --photo of a ChArUco board."
    )


def _view(photo: Path, board: Board, camera: Camera) -> tuple[View, tuple[int, int]]:
    frame = gauged(read_frame(photo), camera=camera)
    if not (view := board.find(frame.pixels)):
        raise MidribError(f"There is no board in {photo}. Check --squares and --chessboard.")
    return view, frame.size


def _save(
    step: str, camera: Camera, residuals: Residuals, file: Path | None, out: Path | None
) -> None:
    if out and out != file:
        _check_new(out)
    target, rounded = out or file, {name: round(value, 3) for name, value in residuals.items()}
    assert target
    write_camera(target, camera, {step: rounded}, file)
    lines = (f"{name}: {value}" for name, value in rounded.items())
    typer.echo("\n".join([*lines, f"Saved {typer.format_filename(target)}"]))


def _print(picture: Array, px_per_mm: float, out: Path) -> None:
    _check_new(out)
    if out.suffix.lower() not in (".pdf", ".png"):
        raise MidribError(f"{out} must end in .pdf or .png.")
    with replacing(out) as draft:
        Image.fromarray(picture > 127).save(draft, dpi=(px_per_mm * MM_PER_INCH,) * 2)


def _check_new(path: Path) -> None:
    if path.exists():
        raise MidribError(f"{path} exists. Move it, or choose another name.")
