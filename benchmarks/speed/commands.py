"""The other commands, in seconds, on 10 rendered photos and on 100."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from running import command
from timing import once_ms

COUNTS = 10, 100


def rows(work: Path) -> Iterator[tuple]:
    small, large = (dict(_times(work / f"commands-{count}", count)) for count in COUNTS)
    for title in small:
        yield title, f"{small[title] / 1000:.1f}", f"{large[title] / 1000:.1f}"


def _times(folder: Path, count: int) -> Iterator[tuple[str, float]]:
    shutil.rmtree(folder, ignore_errors=True)
    scenes, fast, found = folder / "scenes", ("--model", "fast"), folder / "found"
    photos, labels = scenes / "images", scenes / "labels.json"
    jobs = {
        "render": partial(command, "render", "--scene", "growth", "--count", count, out=scenes),
        "leaves": partial(command, "leaves", photos, *fast, out=found),
        "tables and report": partial(command, "leaves", photos, *fast, out=found),
        "veins": partial(command, "veins", photos, *fast),
        "track": partial(command, "track", photos, *fast),
        "evaluate": partial(command, "evaluate", labels, "--predictions", found),
        "convert": partial(command, "convert", labels, "--to", "labelme"),
    }
    return ((title, once_ms(job)) for title, job in jobs.items())
