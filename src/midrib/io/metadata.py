"""What a photo's name, or the user's own table, says about it."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from midrib.core.errors import MidribError
from midrib.io.sheets import read_table

TIME_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)"
    r"(?:[-_T ]*(\d\d)[-_:.h]?(\d\d)(?:[-_:.m]?(\d\d)\d{0,3})?)?(?!\d)"
)
TIME_COLUMNS = "time", "timestamp", "datetime", "date"


def time_in(name: str) -> datetime | None:
    """The last date that starts with its year, and the time of day if that follows."""
    for found in reversed(list(TIME_IN_NAME.finditer(name))):
        numbers = [int(part) for part in found.groups() if part]
        for count in (6, 3):
            with suppress(ValueError):
                return datetime(*numbers[:count])  # type: ignore[arg-type]
    return None


def given_time(columns: dict[str, str]) -> tuple[datetime | None, bool]:
    """And whether one was given. Day-first and month-first dates can't be told apart."""
    named = {name.casefold(): text for name, text in columns.items()}
    text = " ".join(named[name] for name in reversed(TIME_COLUMNS) if name in named).strip()
    return time_in(re.sub(r"(?<!\d)(\d)(?!\d)", r"0\1", text).replace("/", "-")), bool(text)


class Metadata:
    """`names` are the photos that are known at the start."""

    def __init__(self, pattern: str | None, table: Path | None, names: list[str]) -> None:
        self._pattern = _compiled(pattern) if pattern else None
        self.columns = list(self._pattern.groupindex) if self._pattern else []
        if self._pattern and names and not any(map(self._pattern.search, names)):
            raise MidribError(f"The pattern '{pattern}' fits no photo, such as {names[0]}.")
        self._rows: dict[str, dict[str, str]] | None = None
        if table:
            self._join(table, names)

    def of(self, name: str) -> tuple[dict[str, str], bool]:
        """The photo's columns, and whether all were found."""
        parts: list[dict[str, str] | None] = []
        if self._pattern:
            parts.append(found.groupdict() if (found := self._pattern.search(name)) else None)
        if self._rows is not None:
            parts.append(next((self._rows[key] for key in _keys(name) if key in self._rows), None))
        return {k: v for part in parts for k, v in (part or {}).items()}, None not in parts

    def _join(self, path: Path, names: list[str]) -> None:
        table, wanted = read_table(path), {key for name in names for key in _keys(name)}
        hits = {
            column: len(
                {key for row in table.rows.values() for key in _tails(row[column])} & wanted
            )
            for column in table.columns
        }
        key_column = max(hits, key=hits.__getitem__)
        if names and not hits[key_column]:
            raise MidribError(f"No column of {path} names a photo, such as {names[0]}.")
        rows: dict[str, dict[str, str]] = {}
        for number, row in table.rows.items():
            own = {column: text for column, text in row.items() if column != key_column}
            if row[key_column] and rows.setdefault(_tails(row[key_column])[0], own) != own:
                raise MidribError(f"{path}, row {number}: {row[key_column]} is listed twice.")
        # A path that starts above the folder of photos serves too, if no other ends like it.
        ends = Counter(tail for key in rows for tail in _tails(key))
        full_names = {_tails(name)[0] for name in names}
        self._rows = rows | {
            tail: own
            for key, own in rows.items()
            for tail in _tails(key)[1:]
            if ends[tail] == 1 and tail in full_names
        }
        self.columns += [c for c in table.columns if c not in (key_column, *self.columns)]


def _compiled(pattern: str) -> re.Pattern[str]:
    """{name} takes a column and * skips. It must fit the end of the path, suffix or not."""
    text = re.escape(pattern).replace(r"\*", "[^/]*?")
    text = re.sub(r"\\\{([^{}]*)\\\}", r"(?P<\1>[^/]+?)", text)
    try:
        compiled = re.compile(rf"(?:^|/){text}(?:\.\w+)?$", re.IGNORECASE)
    except re.error as error:
        raise MidribError(f"The pattern '{pattern}' has a bad name: {error.msg}.") from error
    if not compiled.groupindex:
        raise MidribError(f"The pattern '{pattern}' names no column, as '{{plot}}_*' does.")
    return compiled


def _tails(path: str) -> list[str]:
    """A path in a standard spelling, then without each of its leading folders."""
    parts = unicodedata.normalize("NFC", path).replace("\\", "/").casefold().split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _keys(name: str) -> list[str]:
    """How a table may name a photo, the most exact first."""
    return [form for tail in _tails(name) for form in (tail, tail.rsplit(".", 1)[0])]
