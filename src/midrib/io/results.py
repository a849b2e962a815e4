"""One photo's result, and the files that gather them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Any

from midrib.io import coco, columns
from midrib.io.atomic import json_list
from midrib.io.coco import Record
from midrib.io.provenance import Provenance
from midrib.io.tables import Columns, csv_table, parquet_table

LEAVES_JSON = "leaves.json"
DETAILS_FILES = {"veins": "veins.json", "cut": "cuts.json"}


class Status(StrEnum):
    OK = "ok"
    NO_PLANT = "no_plant"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class PhotoResult:
    file_name: str
    size: tuple[int, int] | None = None
    leaves: list[Record] = field(default_factory=list)  # COCO annotations
    details: list[Record] = field(default_factory=list)  # each leaf's veins, or its cut or skip
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    traits: list[Record] = field(default_factory=list)  # a row for each of `leaves`
    plants: list[Record] = field(default_factory=list)  # a row for each region
    facts: Record = field(default_factory=dict)  # the photo's own columns
    time: str | None = None  # when it was taken, in ISO 8601
    origin: Record = field(default_factory=dict)  # tells this result from any other
    files: list[str] = field(default_factory=list)  # its pictures, under the output folder

    @property
    def status(self) -> Status:
        if self.error:
            return Status.UNREADABLE
        return Status.OK if self.leaves or self.details else Status.NO_PLANT

    def details_record(self) -> Record:
        """Its entry in cuts.json or veins.json."""
        return {
            "file_name": self.file_name,
            "status": self.status,
            "warnings": self.warnings,
            "error": self.error,
            **self.origin,
            "mm_from": self.facts.get("mm_from"),
            "leaves": self.details,
        }


@dataclass(frozen=True)
class ResultFiles:
    """Which files a run writes."""

    folder: Path
    command: str
    provenance: Provenance
    has_regions: bool = False
    parquet: bool = False
    own_columns: tuple[str, ...] = ()  # the user's

    @property
    def names(self) -> list[str]:
        stems = [*self._tables(), *["tracks"] * (self.command == "track")]
        tables = [stem + suffix for stem in stems for suffix in self.writers()]
        return [LEAVES_JSON, *tables, *filter(None, [DETAILS_FILES.get(self.command)])]

    @contextmanager
    def writing(self) -> Iterator[Callable[[PhotoResult], None]]:
        """Yields what takes each result. No file is replaced until all results are in."""
        info, stamp = asdict(self.provenance), self.provenance.as_columns()
        head: Record = {"info": info, "categories": [coco.LEAF]}
        images: list[Record] = []
        image_ids, leaf_ids = count(1), count(1)
        with ExitStack() as stack:
            annotate = stack.enter_context(
                json_list(self.folder / LEAVES_JSON, head, "annotations")
            )
            tables = [
                (name, stack.enter_context(writer(self.folder / f"{name}{suffix}", titles)))
                for name, titles in self._tables().items()
                for suffix, writer in self.writers().items()
            ]
            details = DETAILS_FILES.get(self.command)
            detail = details and stack.enter_context(
                json_list(self.folder / details, info, "images")
            )

            def add(result: PhotoResult) -> None:
                id = next(image_ids)
                if result.size:
                    size = dict(zip(("width", "height"), result.size, strict=True))
                    images.append({"id": id, "file_name": result.file_name, **size})
                for leaf in result.leaves:
                    annotate({"id": next(leaf_ids), "image_id": id, **leaf})
                if detail:
                    detail(result.details_record())
                shared, rows = _shared_cells(id, result, self.own_columns) | stamp, _rows(result)
                for name, add_row in tables:
                    for row in rows[name]:
                        add_row(shared | row)

            yield add
            head["images"] = images

    def writers(self) -> dict[str, Callable[..., Any]]:
        return {".csv": csv_table} | ({".parquet": parquet_table} if self.parquet else {})

    def _tables(self) -> dict[str, Columns]:
        is_tracked = self.command == "track"
        leaf = columns.LEAF | (columns.VEINS if self.command == "veins" else {})
        kinds = {"leaves": (columns.TRACK if is_tracked else {}) | leaf, "images": columns.IMAGE}
        kinds |= {"plants": columns.PLANT} if self.has_regions else {}
        first = columns.PHOTO | columns.TIME | dict.fromkeys(self.own_columns, str)
        first |= {"series": str} if is_tracked else {}
        return {name: first | own | columns.STAMP for name, own in kinds.items()}


def _shared_cells(id: int, result: PhotoResult, own_columns: tuple[str, ...]) -> Record:
    time = result.time and datetime.fromisoformat(result.time)
    own = {name: result.facts.get(name) for name in (*own_columns, "series")}
    return {"image_id": id, "file_name": result.file_name, "time": time, **own}


def _rows(result: PhotoResult) -> dict[str, list[Record]]:
    width, height = result.size or (None, None)
    image = {
        "status": result.status,
        "width_px": width,
        "height_px": height,
        "warnings": " ".join(result.warnings),
        "error": result.error,
    }
    return {"leaves": result.traits, "images": [result.facts | image], "plants": result.plants}
