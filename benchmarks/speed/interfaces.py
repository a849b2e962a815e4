"""One RGB-D frame, as files, through Python, HTTP and Modbus in turn."""

import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import frames
import httpx
import numpy as np
from pymodbus.client import ModbusTcpClient
from running import server
from timing import once_ms

import midrib
from midrib.service.registers import TRIGGER, State

ROUNDS, BLADE_MM, SCAN_SECONDS, WORDS_PER_READ = 100, 40, 0.01, 120


def rows(work: Path) -> Iterator[tuple]:
    photo, depth, camera = frames.save_rgbd(frames.tray(), work / "line")
    settings, sequences = ("--camera", camera, "--blade-mm", BLADE_MM), count(1)

    def python() -> None:
        midrib.plan_cuts(photo, depth=depth, camera=camera, blade_mm=BLADE_MM)

    def http() -> None:
        files = {"photo": photo.read_bytes(), "depth": depth.read_bytes()}
        client.post("/cuts", files=files).raise_for_status().json()

    def modbus() -> None:
        """From the trigger until the last cut is read. The frame arrives at once."""
        plc.write_register(TRIGGER, next(sequences))
        depth.touch()
        photo.touch()
        while (status := plc.read_holding_registers(1, count=4).registers)[0] == State.BUSY:
            time.sleep(SCAN_SECONDS)
        assert status[0] == State.DONE
        for address in range(100, 100 + 20 * status[3], WORDS_PER_READ):
            plc.read_holding_registers(address, count=WORDS_PER_READ)

    with (
        server("serve", *settings) as web,
        server("plc", *settings, "--source", photo.parent, "--depth", depth.parent) as port,
        httpx.Client(base_url=f"http://127.0.0.1:{web}", trust_env=False, timeout=60) as client,
        ModbusTcpClient("127.0.0.1", port=port) as plc,
    ):
        jobs = python, http, modbus
        times = np.array([list(map(once_ms, jobs)) for _ in range(1 + ROUNDS)])[1:]
    medians, worst = np.percentile(times, [50, 99], axis=0)
    for job, p50, p99 in zip(jobs, medians, worst, strict=True):
        yield job.__name__, round(p50), round(p99), f"{p50 / medians[0] - 1:.0%} over Python"
