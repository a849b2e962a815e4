"""Each finished photo's result, kept in the output folder so that no work is lost or redone."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from midrib.core.errors import MidribError
from midrib.io.results import PhotoResult

FILE = ".midrib-journal"
SET_UP = """
pragma locking_mode = exclusive;
pragma journal_mode = wal;
pragma synchronous = normal;
create table if not exists results (name blob primary key, key text, files text, result text);
create table if not exists listing (name blob unique);
create table if not exists live (settings text);
"""


class Journal:
    """The listing is the photos of this run, in order. Others' results are kept, but not given."""

    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._sql, self._folder = database.execute, folder

    def start(self, live_settings: str | None) -> None:
        """A camera's frames can't be taken again, so its runs add to the listing."""
        (earlier,) = self._sql("select max(settings) from live").fetchone()
        has_results = self._sql("select 1 from results limit 1").fetchone()
        if has_results and earlier != live_settings:
            raise MidribError(
                f"{self._folder} holds the results of another source, or of other settings, "
                "and a camera's results are never mixed with those. Choose another folder."
            )
        self._sql("delete from live")
        self._sql("insert into live values (?)", [live_settings])
        if not live_settings:
            self._sql("delete from listing")

    def enlist(self, name: str, key: str, files: list[str]) -> bool:
        """Returns whether the photo has a result for this key, with these pictures."""
        self._sql("insert or ignore into listing values (?)", [raw := os.fsencode(name)])
        row = self._sql(
            "select files from results where name = ? and key = ?", [raw, key]
        ).fetchone()
        made = json.loads(row[0]) if row else None
        return made is not None and all(f in made and (self._folder / f).exists() for f in files)

    def save(self, key: str, result: PhotoResult) -> None:
        row = os.fsencode(result.file_name), key, json.dumps(result.files), json.dumps(vars(result))
        self._sql("insert or replace into results values (?, ?, ?, ?)", row)

    def forget(self, name: str) -> None:
        self._sql("delete from results where name = ?", [os.fsencode(name)])

    def __getitem__(self, name: str) -> PhotoResult:
        row = self._sql("select result from results where name = ?", [os.fsencode(name)]).fetchone()
        return _loaded(*row)

    def __iter__(self) -> Iterator[PhotoResult]:
        query = "select result from listing cross join results using (name) order by listing.rowid"
        return (_loaded(*row) for row in self._sql(query))


@contextmanager
def journal_in(folder: Path) -> Iterator[Journal]:
    try:
        with closing(sqlite3.connect(folder / FILE, timeout=1, isolation_level=None)) as database:
            database.executescript(SET_UP)
            yield Journal(database, folder)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise MidribError(f"Another run is writing to {folder}.") from error
        raise MidribError(
            f"Can't keep results in {folder / FILE}: {error}. If the disk is full, make room and "
            "repeat the command: finished photos are kept."
        ) from error


def _loaded(text: str) -> PhotoResult:
    fields = json.loads(text)
    return PhotoResult(**fields | {"size": fields["size"] and tuple(fields["size"])})
