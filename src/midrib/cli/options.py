"""Groups of options that several commands share."""

import inspect
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from midrib.cli.errors import explained
from midrib.core import defaults
from midrib.core.device import DEVICE_VARIABLE, Device


def _use(device: Device) -> Device:
    os.environ[DEVICE_VARIABLE] = device
    return device


OnDevice = Annotated[
    Device, Option(help="Where the networks run.", envvar=DEVICE_VARIABLE, callback=_use)
]
Model = Annotated[str, Option(help="The leaf model: a bundled one's name, or a folder.")]
VeinModel = Annotated[str, Option(help="The vein model: a bundled one's name, or a folder.")]
CameraFile = Annotated[
    Path | None,
    Option(help="Intrinsics, depth unit and calibration.", rich_help_panel="Millimetres"),
]
MmPerPx = Annotated[
    float | None, Option(help="The scale at the leaves' height.", rich_help_panel="Millimetres")
]
Depth = Annotated[
    Path | None,
    Option(
        help="A depth map, or a folder of them named as the photos.", rich_help_panel="Millimetres"
    ),
]


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Spreads each dataclass parameter into options, and explains errors that a user can mend."""
    own = inspect.signature(function).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}

    @wraps(function)
    def gathered(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        with explained():
            function(**values)

    spread = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, given in own.items()
        for parameter in (
            inspect.signature(groups[name]).parameters.values() if name in groups else [given]
        )
    ]
    gathered.__signature__ = inspect.Signature(spread)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    return gathered


def pair(text: str, option: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(\d{1,6})[xX](\d{1,6})", text)):
        raise typer.BadParameter(f"{option} takes two numbers, as in 4x6, not '{text}'.")
    return int(found[1]), int(found[2])


def _in(panel: str, help: str, **more: Any) -> Any:
    return Option(help=help, rich_help_panel=panel, **more)


@dataclass(frozen=True)
class Batch:
    paths: Annotated[
        list[str],
        typer.Argument(help="Photos, folders or videos; or usb:0, rtsp://... or realsense:"),
    ]
    out: Annotated[Path, Option(help="The folder to write to.")]
    overlays: Annotated[bool, Option(help="Draw the result on each photo.")] = True
    depth: Depth = None
    camera: CameraFile = None
    mm_per_px: MmPerPx = None
    marker_mm: Annotated[
        float | None, _in("Millimetres", "The side of an ArUco marker at the leaves' height.")
    ] = None
    regions: Annotated[
        Path | None, _in("Tables", "Pots or plots: a LabelMe file, or a CSV of boxes.")
    ] = None
    grid: Annotated[
        str | None, _in("Tables", "Split the photo, or each region.", metavar="ROWSxCOLUMNS")
    ] = None
    pattern: Annotated[
        str | None, _in("Tables", "Columns from file names, as in '{plot}/{plant}_*'.")
    ] = None
    table: Annotated[Path | None, _in("Tables", "Your CSV, with a row for each photo.")] = None
    parquet: Annotated[bool, _in("Tables", "Write the tables as Parquet too.")] = False
    label_pngs: Annotated[bool, _in("Tables", "Write a 16-bit PNG of leaf ids for each photo.")] = (
        False
    )
    watch: Annotated[bool, _in("Running", "Wait for new photos, until stopped.")] = False
    every: Annotated[
        float,
        _in("Running", "Between frames of a video or camera.", min=0, max=10**6, metavar="MINUTES"),
    ] = 0
    frames: Annotated[int | None, _in("Running", "Stop after this many.", min=1)] = None
    workers: Annotated[
        int | None, _in("Running", "Processes.", min=1, max=1024, show_default="one for each core")
    ] = None
    ray: Annotated[str | None, _in("Running", "Run on a Ray cluster.", metavar="ADDRESS")] = None
    device: OnDevice = Device.CPU


@dataclass(frozen=True)
class Cutting:
    model: Model = defaults.CUT_LEAF_MODEL
    vein_model: VeinModel = defaults.VEIN_MODEL
    keep: Annotated[float, _in("Cuts", "The fraction of the midrib to leave on the plant.")] = (
        defaults.KEEP
    )
    may_move: Annotated[
        bool, _in("Cuts", "Where the blade is blocked, try removing a third to a half.")
    ] = False
    blade_mm: Annotated[
        float | None, _in("Cuts", "The blade's length.", show_default="the leaf's width")
    ] = None
    margin_mm: Annotated[float, _in("Cuts", "Kept clear around that blade.")] = defaults.MARGIN_MM

    def job(self) -> Any:
        from midrib.batch.jobs import CutJob
        from midrib.core.rules import CutRules

        rules = CutRules(self.keep, self.may_move, self.blade_mm, self.margin_mm)
        return CutJob(self.model, self.vein_model, rules)
