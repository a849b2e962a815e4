"""Tables, written a row at a time. None is an empty cell."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from midrib.io.atomic import replacing

Columns = dict[str, type]
AddRow = Callable[[dict[str, Any]], None]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
ROWS_PER_GROUP = 5000


@contextmanager
def csv_table(path: Path, columns: Columns) -> Iterator[AddRow]:
    """Safe to open in a spreadsheet. The byte order mark tells Excel that the text is UTF-8."""
    with (
        replacing(path) as draft,
        draft.open("w", newline="", encoding="utf-8-sig", errors="backslashreplace") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(_inert, columns))
        yield lambda row: writer.writerow(map(_inert, map(row.get, columns)))


@contextmanager
def parquet_table(path: Path, columns: Columns) -> Iterator[AddRow]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {int: "int64", float: "double", bool: "bool", str: "string", datetime: "timestamp[ms]"}
    schema = pa.schema((name, pa.type_for_alias(types[kind])) for name, kind in columns.items())
    waiting: list[dict[str, Any]] = []

    def flush() -> None:
        writer.write_table(pa.Table.from_pylist(waiting, schema))
        waiting.clear()

    def add(row: dict[str, Any]) -> None:
        waiting.append({name: _encodable(row.get(name)) for name in columns})
        if len(waiting) == ROWS_PER_GROUP:
            flush()

    with replacing(path) as draft, ParquetWriter(draft, schema) as writer:
        yield add
        flush()


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def _encodable(value: Any) -> Any:
    """A file name need not be valid UTF-8."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
