"""The frames of a video or of a RealSense recording."""

import math
from collections.abc import Iterator
from pathlib import Path

from midrib.core.errors import MidribError, UnreadablePhoto
from midrib.sources.realsense import RECORDING_SUFFIXES, realsense_feed
from midrib.sources.shot import Shot
from midrib.sources.video import VIDEO_SUFFIXES, video_feed


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES | RECORDING_SUFFIXES and path.is_file()


def recorded(name: str, path: Path, every_seconds: float) -> Iterator[Shot]:
    """Frames are named by their number, from 0."""
    feed = video_feed if path.suffix.lower() in VIDEO_SUFFIXES else realsense_feed
    due = -math.inf
    try:
        for number, (seconds, decode) in enumerate(feed(path.resolve())):
            if not every_seconds or seconds >= due - 1e-6:
                due = max(due + every_seconds, seconds + every_seconds * (number == 0))
                yield Shot(f"{name}/{number:06}.jpg", decode())
        if due == -math.inf:
            raise MidribError("it holds no frames, or it is damaged")
    except MidribError as error:
        yield Shot(name, UnreadablePhoto(f"Can't read {name}: {error}"))
