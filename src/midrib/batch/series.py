"""Sorts measured photos into time-lapses, and gives each leaf its track."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PurePosixPath

from midrib.io import rle
from midrib.io.results import PhotoResult
from midrib.phenotyping.tracking import Tracker


@dataclass(frozen=True)
class _Entry:
    name: str
    time: str | None


def series_of(results: Iterable[PhotoResult], by: str | None) -> dict[str, list[str]]:
    """The names of each series' photos, in order.

    Without the column `by`, folders are cameras if their times overlap or are unknown.
    """
    groups: dict[str, list[_Entry]] = defaultdict(list)
    for result in results:
        folder = str(PurePosixPath(result.file_name).parent)
        key = result.facts.get(by) or "" if by else folder
        groups[key].append(_Entry(result.file_name, result.time))
    times = [[entry.time for entry in group if entry.time] for group in groups.values()]
    spans = sorted((min(own), max(own)) for own in times if own)
    is_timed = len(spans) == len(groups)
    if not by and is_timed and all(one[1] < other[0] for one, other in pairwise(spans)):
        groups = {".": [entry for group in groups.values() for entry in group]}
    return {key: _in_order(group) for key, group in groups.items()}


def tracked(
    series: dict[str, list[str]], load: Callable[[str], PhotoResult]
) -> Iterator[PhotoResult]:
    """Track ids are unique across series."""
    ids: dict[tuple[str, int], int] = {}
    for key, names in series.items():
        tracker = Tracker()
        for result in map(load, names):
            size = result.size or (0, 0)
            masks = [rle.decode(leaf["segmentation"], *size) for leaf in result.leaves]
            own = [
                {"track_id": ids.setdefault((key, n), len(ids) + 1)} for n in tracker.follow(masks)
            ]
            yield replace(
                result,
                facts=result.facts | {"series": key},
                leaves=[leaf | id for leaf, id in zip(result.leaves, own, strict=True)],
                traits=[row | id for row, id in zip(result.traits, own, strict=True)],
            )


def _in_order(entries: list[_Entry]) -> list[str]:
    """By name, with numbers as numbers; then by time, where a photo without one stays put."""

    def natural(entry: _Entry) -> list[str]:
        return [part.zfill(20) for part in re.split(r"(\d+)", entry.name)]

    timed, time = [], ""
    for entry in sorted(entries, key=natural):
        timed.append((time := entry.time or time, entry.name))
    return [name for _, name in sorted(timed, key=lambda pair: pair[0])]
