"""A folder that a camera's own software writes photos into."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from PIL import Image

from midrib.core.errors import MidribError
from midrib.io.photos import Encoded, read_frame
from midrib.sources.files import Files
from midrib.sources.shot import Shot

STILL_SECONDS = 0.2  # for which files must not change, unless they are known to be finished
MACHINE_POLL_SECONDS = 0.004
ENDINGS = b"\xff\xd9", b"IEND\xaeB`\x82"  # of a finished JPEG and PNG
PATIENCE_SECONDS = 60  # a file that stays broken for this long is reported as it is

Stamp = tuple[tuple[int, int], ...]


class Inbox:
    """A folder as a machine's camera. Only a photo that arrives after a request answers it."""

    def __init__(self, folder: Path, depth: Path | None) -> None:
        if not folder.is_dir():
            raise MidribError(f"{folder} is neither a folder nor a camera.")
        self._files = Files([folder], depth)
        self._files.find(may_be_none=True)

    def expect(self) -> Callable[[float], Shot | None]:
        known = {name: stamp for name, (_, stamp) in _scan(self._files).items()}

        def wait(seconds: float) -> Shot | None:
            deadline = time.monotonic() + seconds
            shots = watched(self._files, known, seconds / 2)
            return next(shot for shot in shots if shot or time.monotonic() > deadline)

        return wait


def watched(
    files: Files, old: dict[str, Stamp] | None = None, patience_seconds: float = PATIENCE_SECONDS
) -> Iterator[Shot | None]:
    """Each photo once it is whole, and again if it changes. None while there is nothing new."""
    given: dict[str, Stamp] = {}
    waiting: dict[str, tuple[Stamp, float]] = {}
    while True:
        started = time.monotonic()
        stamps = _scan(files)
        scan_seconds = time.monotonic() - started
        for name, (path, stamp) in stamps.items():
            before = (old or {}).get(name, ())
            if not stamp or stamp == given.get(name) or stamp[:1] == before[:1]:
                continue
            earlier, since = waiting.get(name, (None, 0))
            if stamp != earlier:
                waiting[name] = stamp, started
                continue
            shot, waited = files.shot(name, path), started - since
            # An old depth map may be about to be replaced.
            is_finished = set(stamp).isdisjoint(before) and _has_ended(shot)
            is_ready = (is_finished or waited >= STILL_SECONDS) and _is_whole(shot)
            if is_ready or waited > patience_seconds:
                given[name] = waiting.pop(name)[0]
                yield shot
        yield None
        time.sleep((STILL_SECONDS if old is None else MACHINE_POLL_SECONDS) + 4 * scan_seconds)


def _scan(files: Files) -> dict[str, tuple[Path, Stamp]]:
    return {n: (p, _stamp(p, files.depth_of(n, p))) for n, p in files.find(True).items()}


def _has_ended(shot: Shot) -> bool:
    parts = filter(None, (shot.photo, shot.depth))
    return all(isinstance(part, Encoded) and part.content.endswith(ENDINGS) for part in parts)


def _stamp(*paths: Path | None) -> Stamp:
    with suppress(FileNotFoundError):
        return tuple((s.st_size, s.st_mtime_ns) for s in (path.stat() for path in paths if path))
    return ()


def _is_whole(shot: Shot) -> bool:
    with suppress(OSError, SyntaxError, ValueError):
        if isinstance(shot.photo, Encoded):
            read_frame(shot.photo)
            return not shot.depth or Image.open(shot.depth.open()).load() is not None
    return False
