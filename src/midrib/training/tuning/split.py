"""Holds photos out for validation, so that no plant, tray or day is on both sides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from midrib.core.errors import MidribError
from midrib.io.labels.groups import grouped, source_of
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.photos import time_taken

GROUPING_ATTRIBUTES = "plant", "tray", "group", "date"
HELD_OUT_SHARE, MAX_HELD_OUT_SHARE = 0.2, 0.5
ENOUGH_HELD_OUT = 30

Key = Callable[[LabelledPhoto], object]


@dataclass(frozen=True)
class Split:
    training: list[LabelledPhoto]
    validation: list[LabelledPhoto]
    by: str


def split(photos: list[LabelledPhoto], by: str | None = None) -> Split:
    """Without `by`, the first key that every photo has and that tells some apart."""
    keys = dict(_keys(photos))
    if by and by not in keys:
        raise MidribError(f"Can't split by '{by}'. These photos offer: {', '.join(keys)}.")
    for name in [by] if by else [*GROUPING_ATTRIBUTES, "folder", "day", "photo"]:
        groups = list(grouped(photos, keys[name]).values()) if name in keys else []
        if len(groups) > 1 and sum(map(len, groups)) == len(photos):
            held = _held_out(groups, len(photos))
            return Split([photo for photo in photos if photo not in held], held, name)
    raise MidribError(
        f"Every photo needs a value of '{by}', and two must differ."
        if by
        else "Training needs at least two labelled photos, as one is held out to score the result."
    )


def _keys(photos: list[LabelledPhoto]) -> Iterator[tuple[str, Key]]:
    yield "photo", source_of
    yield "folder", lambda photo: PurePosixPath(photo.name).parent
    yield "day", lambda photo: (time := time_taken(photo.path)) and time.date()
    for name in sorted({name for photo in photos for name in photo.attributes}):
        yield name, lambda photo, name=name: photo.attributes.get(name)  # type: ignore[misc]


def _held_out(groups: list[list[LabelledPhoto]], count: int) -> list[LabelledPhoto]:
    wanted = min(HELD_OUT_SHARE * count, ENOUGH_HELD_OUT)
    held: list[LabelledPhoto] = []
    for index in np.random.default_rng(0).permutation(len(groups)):
        with_it = len(held) + len(groups[index])
        if (
            abs(with_it - wanted) < abs(len(held) - wanted)
            and with_it <= MAX_HELD_OUT_SHARE * count
        ):
            held += groups[index]
    return held or min(groups, key=len)
