"""A camera that is running now."""

import logging
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from midrib.core.errors import MidribError
from midrib.core.extras import needs
from midrib.core.frame import Frame
from midrib.sources.realsense import realsense_feed
from midrib.sources.shot import Shot
from midrib.sources.video import Feed, video_feed

log = logging.getLogger(__name__)
RETRY_SECONDS = 1.0
FIRST_FRAME_SECONDS = 15.0
# The frame that arrives after a request may have been exposed before it.
FRAMES_TO_PASS = 1


def is_camera(source: str) -> bool:
    return bool(re.fullmatch(r"usb:\d+|realsense:\w*|\w+://.*", source, re.DOTALL))


def public_name(source: str) -> str:
    """Of an address, the host and port alone: cameras take passwords in every other part."""
    if "://" in source:
        host = re.match(r"(?:[\w.-]+|\[[\w:]+\])(?::\d+)?(?![^/?])", re.split("://|@", source)[-1])
        is_plain = source.count("@") < 2 and not re.search(r"://[^@]*[/?].*@", source)
        source = host[0] if host and is_plain else "camera"
    return re.sub(r"[^\w.]+", "-", source).strip("-")


class LiveCamera:
    """A thread drains the camera and reconnects to it, so a frame is never an old one."""

    def __init__(self, name: str, connect: Callable[[], Feed]) -> None:
        self.name, self._connect = name, connect
        self.fault = "no frame has come"
        self._changed, self._stopped = threading.Condition(), threading.Event()
        self._count = self._wanted = 0  # frames are numbered as they come
        self._shot: tuple[int, Shot | None] = 0, None
        self._thread = threading.Thread(target=self._drain, daemon=True)

    def fresh(self, seconds: float) -> Shot | None:
        """A frame from after this call, if one comes in that time."""
        with self._changed:
            self._wanted = wanted = self._count + 1 + FRAMES_TO_PASS
            came = self._changed.wait_for(lambda: self._shot[0] >= wanted, seconds)
            return self._shot[1] if came else None

    def expect(self) -> Callable[[float], Shot | None]:
        return self.fresh

    def shots(self, every_seconds: float) -> Iterator[Shot | None]:
        """None while waiting."""
        due = time.monotonic()
        while True:
            if (early := due - time.monotonic()) > 0:
                time.sleep(min(early, RETRY_SECONDS))
                yield None
            else:
                yield (shot := self.fresh(FIRST_FRAME_SECONDS))
                if shot and every_seconds:
                    due += every_seconds * (1 + (time.monotonic() - due) // every_seconds)

    @contextmanager
    def running(self) -> Iterator["LiveCamera"]:
        self._thread.start()
        try:
            if not self.fresh(FIRST_FRAME_SECONDS):
                raise MidribError(
                    f"The camera {self.name} gives nothing: {self.fault}. "
                    "Check its address, password and cable."
                )
            yield self
        finally:
            self._stopped.set()
            self._thread.join()

    def _drain(self) -> None:
        while not self._stopped.is_set():
            before = self._count
            try:
                for _, decode in self._connect():
                    self._take(decode)
                    if self._stopped.is_set():
                        return
            except MidribError as error:
                self.fault = str(error)
            if self._count > before:
                log.warning("Lost the camera %s. Reconnecting.", self.name)
            self._stopped.wait(RETRY_SECONDS)

    def _take(self, decode: Callable[[], Frame]) -> None:
        with self._changed:
            self._count += 1
            if self._shot[0] < self._wanted:  # decoding is dear, so only on request
                now = datetime.now(UTC)
                name = f"{self.name}/{now:%Y-%m-%dT%H-%M-%S.%f}"[:-3] + "Z.jpg"
                self._shot = self._count, Shot(name, decode(), time=now.astimezone())
                self._changed.notify_all()


def camera_at(source: str) -> LiveCamera:
    kind, _, rest = source.partition(":")
    if kind == "realsense":
        needs("realsense", "pyrealsense2")
        return LiveCamera(public_name(source), partial(realsense_feed, rest))
    return LiveCamera(
        public_name(source), partial(video_feed, int(rest) if kind == "usb" else source)
    )
