"""One photo or frame, as a source hands it over."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from midrib.core.errors import UnreadablePhoto
from midrib.core.frame import Frame
from midrib.io.photos import Encoded


@dataclass(frozen=True)
class Shot:
    name: str
    photo: Encoded | Frame | UnreadablePhoto
    depth: Encoded | None = None
    time: datetime | None = None  # when a camera took it

    @cached_property
    def sha256(self) -> str | None:
        """Of the photo's file, or of a frame's pixels."""
        if isinstance(self.photo, Frame):
            return hashlib.sha256(np.ascontiguousarray(self.photo.pixels).data).hexdigest()
        return _sha256(self.photo) if isinstance(self.photo, Encoded) else None

    @property
    def identity(self) -> str:
        return f"{self.sha256} {self.depth and _sha256(self.depth)}"


def _sha256(file: Encoded) -> str:
    return hashlib.sha256(file.content).hexdigest()
