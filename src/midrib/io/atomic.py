"""Writing a file so that it is either whole or untouched."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from typing import Any


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a hidden path to write to, and moves it over `path` once that has worked."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name[-50:]}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, content: Any, indent: int | None = None) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=indent, allow_nan=False) + "\n")


@contextmanager
def json_list(path: Path, head: dict[str, Any], name: str) -> Iterator[Callable[[Any], object]]:
    """Writes an object whose list `name` is given an item at a time. `head` may grow meanwhile."""
    with replacing(path) as draft, draft.open("w") as file:
        known, marks = dict(head), chain([""], repeat(", "))
        file.write(json.dumps(known | {name: []})[:-2])
        yield lambda item: file.write(next(marks) + json.dumps(item, allow_nan=False))
        later = {key: value for key, value in head.items() if key not in known}
        file.write(f"], {json.dumps(later)[1:]}\n" if later else "]}\n")
