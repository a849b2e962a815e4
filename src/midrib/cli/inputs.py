"""Turns the paths and source options of a command into a stream of shots."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from midrib.cli.options import Batch
from midrib.core.errors import MidribError
from midrib.sources.files import Files
from midrib.sources.live import camera_at, is_camera
from midrib.sources.realsense import RECORDING_SUFFIXES
from midrib.sources.recordings import is_recording, recorded
from midrib.sources.shot import Shot
from midrib.sources.watch import watched


class Inputs:
    def __init__(self, batch: Batch) -> None:
        self._batch, self._files = batch, Files(list(map(Path, batch.paths)), batch.depth)
        self.is_live = any(map(is_camera, batch.paths))
        if self.is_live and (len(batch.paths) > 1 or batch.watch or batch.depth):
            raise MidribError("A camera goes alone: no other path, no --watch and no --depth.")
        found = {} if self.is_live else self._files.find(may_be_none=batch.watch)
        self._recordings = {name: path for name, path in found.items() if is_recording(path)}
        self.photos = {name: path for name, path in found.items() if name not in self._recordings}
        if self._recordings and (batch.watch or batch.depth):
            raise MidribError("--watch and --depth are for photos, not for videos.")
        if batch.every and not (self.is_live or self._recordings):
            raise MidribError("--every is for videos and cameras.")
        self.is_endless = self.is_live or batch.watch
        self.are_files = not (self.is_endless or self._recordings)
        self.count = min(len(self.photos) if self.are_files else math.inf, batch.frames or math.inf)
        self.have_depth = bool(batch.depth) or all(
            path.startswith("realsense:") or Path(path).suffix.lower() in RECORDING_SUFFIXES
            for path in batch.paths
        )

    @contextmanager
    def opened(self) -> Iterator[Iterator[Shot | None]]:
        seconds = 60 * self._batch.every
        if self.is_live:
            with camera_at(self._batch.paths[0]).running() as camera:
                yield self._limited(camera.shots(seconds))
        elif self._batch.watch:
            yield self._limited(watched(self._files))
        else:
            photos = (self._files.shot(*pair) for pair in self.photos.items())
            frames = (recorded(*pair, seconds) for pair in self._recordings.items())
            yield self._limited(chain(photos, *frames))

    def _limited(self, shots: Iterator[Shot | None]) -> Iterator[Shot | None]:
        left = self._batch.frames or math.inf
        for shot in shots:
            yield shot
            if (left := left - bool(shot)) == 0:
                return
