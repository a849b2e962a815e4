"""Video files, and USB and network cameras, through OpenCV."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2

from midrib.core.errors import MidribError
from midrib.core.frame import Frame

# Each frame's time in seconds, and what decodes it. That works only until the next one is taken.
Feed = Iterator[tuple[float, Callable[[], Frame]]]

VIDEO_SUFFIXES = {".mp4", ".mov", ".avi", ".mkv", ".m4v", ".webm", ".mpg", ".mts", ".wmv"}
TIMEOUT_MS = 5000
MAX_BAD_FRAMES = 300


def video_feed(source: Path | str | int) -> Feed:
    """Of a file, an address, or a USB camera's number. It ends when frames stop coming."""
    # Their logs may quote an address, and with it a password.
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if isinstance(source, int):
        capture = cv2.VideoCapture(source)
    else:
        limits = (
            cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
            TIMEOUT_MS,
            cv2.CAP_PROP_READ_TIMEOUT_MSEC,
            TIMEOUT_MS,
        )
        capture = cv2.VideoCapture(str(source), cv2.CAP_FFMPEG, limits)

    def decode() -> Frame:
        worked, pixels = capture.retrieve()
        if not worked:
            raise MidribError("a frame can't be decoded")
        return Frame(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))

    try:
        while _grabbed(capture):
            yield capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, decode
    finally:
        capture.release()


def _grabbed(capture: cv2.VideoCapture) -> bool:
    """A stream that is joined between key frames starts with some that can't be decoded."""
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    return any(capture.grab() for _ in range(MAX_BAD_FRAMES) if time.monotonic() < deadline)
