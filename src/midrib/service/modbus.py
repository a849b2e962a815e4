"""Cuts for a PLC: a trigger, busy, done and error handshake over Modbus TCP."""

import asyncio
import logging
import time

from pymodbus.constants import ExcCodes
from pymodbus.server import ModbusTcpServer
from pymodbus.simulator import DataType, SimData, SimDevice

from midrib.core.camera import Camera
from midrib.core.errors import MidribError
from midrib.io.coco import Record
from midrib.service import registers
from midrib.service.registers import Fault, State
from midrib.service.station import Station

log = logging.getLogger(__name__)
FRAME_SECONDS, HEARTBEAT = 10.0, 7
READS, WRITES = (3, 4), (6, 16, 23)  # function codes


def check_ready(
    camera: Camera | None, blade_mm: float | None, has_source: bool, has_depth: bool
) -> None:
    lacks = {
        "--camera with a robot calibration": not camera or camera.camera_to_robot is None,
        "--blade-mm": not blade_mm,
        "--source": not has_source,
        "depth or a calibrated plane": not has_depth and not (camera and camera.plane),
    }
    if missing := [name for name, is_missing in lacks.items() if is_missing]:
        raise MidribError(f"A machine can't cut safely without: {'; '.join(missing)}.")


class Handshake:
    """Runs on one event loop, so a request sees all of a plan or none of it."""

    def __init__(self, station: Station, settle_seconds: float, expiry_seconds: float) -> None:
        self._station, self._settle, self._expiry = station, settle_seconds, expiry_seconds
        self._task = station.task(True, None, None, False)
        self._cycle: asyncio.Task[None] | None = None
        self._show(0, State.IDLE)

    async def on_request(
        self,
        function: int,
        start: int,
        address: int,
        count: int,
        words: list[int],
        written: list[int] | list[bool] | None,
    ) -> ExcCodes | None:
        if function not in READS + WRITES:
            return ExcCodes.ILLEGAL_FUNCTION
        if written and (address, count) != (registers.TRIGGER, 1):
            return ExcCodes.ILLEGAL_ADDRESS
        if written and written[0] != self._words[registers.TRIGGER]:
            await self._trigger(written[0])
        self._words[HEARTBEAT] = int(time.monotonic()) % 2**16
        words[address : address + count] = self._words[address : address + count]
        return None

    async def _trigger(self, sequence: int) -> None:
        if self._cycle:
            self._cycle.cancel()
        self._show(sequence, State.BUSY if sequence else State.IDLE)
        if sequence:
            self._cycle = asyncio.create_task(self._run(sequence))
            await asyncio.sleep(0)  # it starts to look for a frame before the PLC gets its reply

    async def _run(self, sequence: int) -> None:
        try:
            fault, leaves = await self._plan(sequence)
            self._show(sequence, State.ERROR if fault else State.DONE, fault, leaves)
        except Exception:  # the PLC must never be left waiting
            log.exception("Sequence %d failed.", sequence)
            fault = Fault.INTERNAL
            self._show(sequence, State.ERROR, fault)
        if not fault:
            await asyncio.sleep(self._expiry)
            self._show(sequence, State.ERROR, Fault.EXPIRED)

    async def _plan(self, sequence: int) -> tuple[Fault, list[Record]]:
        station = self._station
        assert station.source
        if self._settle:
            await asyncio.sleep(self._settle)
        if not (shot := await asyncio.to_thread(station.source.expect(), FRAME_SECONDS)):
            log.warning("Sequence %d: no frame came.", sequence)
            return Fault.NO_FRAME, []
        result, _ = await asyncio.wrap_future(
            station.worker.submit(station.answer, self._task, shot)
        )
        if result.error:
            log.warning("Sequence %d: %s", sequence, result.error)
        return Fault.BAD_FRAME if result.error else Fault.NONE, result.details

    def _show(
        self,
        sequence: int,
        state: State,
        fault: Fault = Fault.NONE,
        leaves: list[Record] | None = None,
    ) -> None:
        self._words = registers.image(sequence, state, fault, leaves or [])


def serve(
    station: Station, host: str, port: int, settle_seconds: float, expiry_seconds: float
) -> None:
    async def run() -> None:
        handshake = Handshake(station, settle_seconds, expiry_seconds)
        block = SimData(0, count=registers.SIZE, datatype=DataType.REGISTERS)
        server = ModbusTcpServer(
            SimDevice(0, block, action=handshake.on_request), address=(host, port)
        )
        try:
            await server.serve_forever(background=True)
        except RuntimeError as error:
            raise MidribError(f"Can't listen on {host}, port {port}.") from error
        print(f"Serving Modbus TCP on {host}, port {port}", flush=True)
        await server.serving

    asyncio.run(run())
