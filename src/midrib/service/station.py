"""Loaded models, a calibration and a camera, answering one frame at a time."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from midrib.batch.jobs import CutJob, LeavesJob
from midrib.batch.measure import Measured, Task, measure
from midrib.batch.setup import Setup
from midrib.core.camera import Camera
from midrib.core.frame import Frame
from midrib.core.leaf import Kind
from midrib.io.atomic import replacing
from midrib.io.photos import read_frame
from midrib.sources.shot import Shot

log = logging.getLogger(__name__)
MAX_KEPT_FRAMES = 1000


class Source(Protocol):
    def expect(self) -> Callable[[float], Shot | None]:
        """What waits, for up to so many seconds, for a frame from after this call."""


class Station:
    def __init__(self, job: CutJob, setup: Setup, keep_skips: Path | None) -> None:
        self.job, self.setup, self._keep_skips = job, setup, keep_skips
        self.source: Source | None = None
        self.worker = ThreadPoolExecutor(1)  # the networks use every core themselves
        self.provenance = Task.of(job, setup).provenance
        self._kept = len(list(keep_skips.glob("*.jpg"))) if keep_skips else 0
        LeavesJob(job.model)(Frame(np.zeros((480, 640, 3), np.uint8)))  # the first run is slow

    def task(self, cuts: bool, keep: float | None, camera: Camera | None, overlay: bool) -> Task:
        setup = Setup(camera) if camera else self.setup
        if not cuts:
            return Task.of(LeavesJob(self.job.model), setup, overlays=overlay)
        rules = self.job.rules if keep is None else replace(self.job.rules, keep=keep)
        job = replace(self.job, rules=rules)
        return Task.of(job, setup, overlays=overlay, traits=False, for_machine=True)

    def answer(self, task: Task, shot: Shot) -> Measured:
        result, files = measure(task, shot)
        if any(leaf["kind"] == Kind.COTYLEDON and not leaf["cut"] for leaf in result.details):
            self._keep(shot)
        return result, files

    def _keep(self, shot: Shot) -> None:
        """A folder that can't be written must not stop the line."""
        if not self._keep_skips or self._kept >= MAX_KEPT_FRAMES:
            return
        try:
            with replacing(self._keep_skips / f"{str(shot.sha256)[:16]}.jpg") as draft:
                Image.fromarray(read_frame(shot.photo).pixels).save(draft, quality=95)  # type: ignore[arg-type]
            self._kept += 1
        except OSError as error:
            log.warning("Can't keep a frame with skips: %s", error)
