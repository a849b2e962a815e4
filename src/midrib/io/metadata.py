"""What a photo's name, or the user's own table, says about it."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePosixPath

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


def given_time(columns: dict[str, str]) -> datetime | None:
    """Day-first and month-first dates can't be told apart, so they stay text."""
    named = {name.casefold(): text for name, text in columns.items()}
    text = " ".join(named[name] for name in reversed(TIME_COLUMNS) if name in named)
    return time_in(re.sub(r"(?<!\d)(\d)(?!\d)", r"0\1", text).replace("/", "-"))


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
        hits = {c: len({_key(r[c]) for r in table.rows.values()} & wanted) for c in table.columns}
        key_column = max(hits, key=hits.__getitem__)
        if names and not hits[key_column]:
            raise MidribError(f"No column of {path} names a photo, such as {names[0]}.")
        self._rows = {}
        for number, row in table.rows.items():
            key, own = _key(row[key_column]), {k: v for k, v in row.items() if k != key_column}
            if key and self._rows.setdefault(key, own) != own:
                raise MidribError(f"{path}, row {number}: {row[key_column]} is listed twice.")
        self.columns = list(dict.fromkeys([*self.columns, *table.columns]))
        self.columns.remove(key_column)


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


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\\", "/").removeprefix("./").casefold()


def _keys(name: str) -> list[str]:
    """How a table may name a photo, the most exact first."""
    path = PurePosixPath(_key(name))
    tails = [PurePosixPath(*path.parts[start:]) for start in range(len(path.parts))]
    return [str(form) for tail in tails for form in (tail, tail.with_suffix(""))]
