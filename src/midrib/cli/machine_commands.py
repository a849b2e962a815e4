"""The commands that serve a machine, and their options. Each imports its work late."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from midrib.cli.options import CameraFile, Cutting, Depth, MmPerPx, OnDevice, command
from midrib.core.device import Device
from midrib.core.extras import needs

if TYPE_CHECKING:
    from midrib.service.station import Station

app = typer.Typer()

Port = Annotated[int, Option(min=1, max=65535, help="To listen on.")]


@dataclass(frozen=True)
class Machine:
    source: Annotated[
        str | None, Option(help="usb:0, rtsp://..., realsense:, or a folder that gets photos.")
    ] = None
    depth: Depth = None
    camera: CameraFile = None
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1"
    keep_skips: Annotated[
        Path | None, Option(help="A folder for frames with skipped cotyledons, to label.")
    ] = None
    device: OnDevice = Device.CPU

    @contextmanager
    def station(self, cutting: Cutting, mm_per_px: float | None = None) -> Iterator["Station"]:
        from midrib.batch.setup import Setup
        from midrib.io.camera import read_camera
        from midrib.service.station import Station
        from midrib.sources.live import camera_at, is_camera
        from midrib.sources.watch import Inbox

        logging.basicConfig(format="%(asctime)s %(message)s")
        logging.getLogger("midrib").setLevel(logging.INFO)
        setup = Setup(read_camera(self.camera) if self.camera else None, mm_per_px)
        is_live = bool(self.source and is_camera(self.source))
        if self.depth and (is_live or not self.source):
            raise typer.BadParameter("--depth goes with a --source that is a folder.")
        setup.check_depth(bool(self.depth))
        station = Station(cutting.job(), setup, self.keep_skips)
        live = camera_at(self.source) if self.source and is_live else None
        station.source = live or (Inbox(Path(self.source), self.depth) if self.source else None)
        with live.running() if live else nullcontext():
            yield station


@app.command()
@command
def serve(
    machine: Machine,
    cutting: Cutting,
    mm_per_px: MmPerPx = None,
    port: Port = 8000,
    token: Annotated[
        str | None, Option(envvar="MIDRIB_TOKEN", help="Needed for any host but loopback.")
    ] = None,
    queue: Annotated[int, Option(min=1, help="Frames in hand; more are turned away.")] = 16,
    max_mb: Annotated[int, Option(min=1, help="Of one request.")] = 64,
) -> None:
    """Serve leaves and cuts over HTTP, with a page to try them on."""
    needs("serve", "fastapi", "uvicorn", "python_multipart")
    from midrib.service import http
    from midrib.service.gate import Limits

    limits = Limits.for_host(machine.host, token, queue, max_mb * 10**6)
    with machine.station(cutting, mm_per_px) as station:
        http.serve(station, limits, machine.host, port)


@app.command()
@command
def plc(
    machine: Machine,
    cutting: Cutting,
    port: Port = 5020,
    settle_seconds: Annotated[
        float | None,
        Option(min=0, max=60, help="From trigger to frame.", show_default="1 on a network camera"),
    ] = None,
    expiry_seconds: Annotated[float, Option(min=0.1, help="For which a plan can be read.")] = 60,
) -> None:
    """Serve cuts to a PLC over Modbus TCP."""
    needs("plc", "pymodbus")
    from midrib.io.camera import read_camera
    from midrib.service import modbus

    camera = read_camera(machine.camera) if machine.camera else None
    has_depth = bool(machine.depth) or str(machine.source).startswith("realsense:")
    modbus.check_ready(camera, cutting.blade_mm, bool(machine.source), has_depth)
    if settle_seconds is None:
        settle_seconds = 1.0 * ("://" in str(machine.source))
    with machine.station(cutting) as station:
        modbus.serve(station, machine.host, port, settle_seconds, expiry_seconds)
