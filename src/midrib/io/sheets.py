"""Tables that users keep in a spreadsheet."""

import csv
import math
import re
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import numpy as np

from midrib.core.arrays import Array
from midrib.core.errors import MidribError

DELIMITERS = "\t;,"


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[str]
    rows: dict[int, dict[str, str]]  # by the number that a spreadsheet shows

    def has(self, *names: str) -> bool:
        return set(names) <= set(map(_plain, self.columns))

    def texts(self, name: str) -> dict[int, str]:
        """Case, spaces and brackets in a column's title don't matter."""
        if not self.has(name):
            raise MidribError(f"{self.path} lacks the column {name}. It has: {self.columns}.")
        title = next(title for title in self.columns if _plain(title) == name)
        return {number: row[title] for number, row in self.rows.items()}

    def numbers(self, *names: str) -> Array:
        """(rows, names)"""
        cells = [[self._number(name, *cell) for cell in self.texts(name).items()] for name in names]
        return np.array(cells).T

    def _number(self, name: str, row: int, text: str) -> float:
        try:
            if math.isfinite(value := float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))):
                return value
        except ValueError:
            pass
        raise MidribError(f"{self.path}, row {row}: {name} must be a plain number, not '{text}'.")


def read_table(path: Path) -> Table:
    """The header is the first row that is about as full as any, so titles above it are skipped."""
    try:
        text = re.sub(r"\Asep=.", "", path.read_text("utf-8-sig"))
        readings = (list(csv.reader(StringIO(text), delimiter=mark)) for mark in DELIMITERS)
        cells = [[cell.strip() for cell in row] for row in max(readings, key=_evenness)]
    except (UnicodeDecodeError, csv.Error) as error:
        raise MidribError(f"Can't read {path}. Save it as CSV in UTF-8. ({error})") from error
    filled = [0 if _is_comment(row) else sum(map(bool, row)) for row in cells]
    if sum(map(bool, filled)) < 2:
        raise MidribError(f"{path} needs a header row, and rows below it.")
    top = next(n for n, count in enumerate(filled) if count >= max(0.7 * max(filled), 1))
    header = cells[top]
    columns = [title for title in header if title]
    if len(set(columns)) < len(columns):
        raise MidribError(f"{path} has two columns of one name: {columns}.")
    rows = {
        number: dict.fromkeys(columns, "") | {k: v for k, v in zip(header, row, strict=False) if k}
        for number, row in enumerate(cells[top + 1 :], top + 2)
        if filled[number - 1] and row != header
    }
    return Table(path, columns, rows)


def table(lines: list[str]) -> list[list[str]]:
    """The rows that aren't empty, of a table whose first line is its header."""
    delimiter = next((mark for mark in DELIMITERS if mark in lines[0]), ",")
    rows = csv.reader(StringIO("".join(lines)), delimiter=delimiter)
    return [row for row in rows if "".join(row).strip()]


def _is_comment(row: list[str]) -> bool:
    return "".join(row).startswith("#") and not any(row[1:])


def _evenness(rows: list[list[str]]) -> int:
    """How many rows share the commonest number of cells, of two or more."""
    return int(np.bincount([len(row) for row in rows], minlength=3)[2:].max())


def _plain(title: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", title.casefold()))
