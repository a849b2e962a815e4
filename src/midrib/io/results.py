"""The result files of `leaves`, `veins` and `cut`."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from midrib.io import coco
from midrib.io.atomic import write_json
from midrib.io.coco import Record
from midrib.io.provenance import Provenance
from midrib.io.tables import write_csv

LEAVES_JSON, LEAVES_CSV, IMAGES_CSV = LEAF_FILES = ("leaves.json", "leaves.csv", "images.csv")
BOX_COLUMNS = ["box_left_px", "box_top_px", "box_width_px", "box_height_px"]
LEAF_COLUMNS = [
    "image_id",
    "file_name",
    "leaf_id",
    "score",
    "area_px",
    *BOX_COLUMNS,
    "touches_border",
]
IMAGE_COLUMNS = [
    "image_id",
    "file_name",
    "status",
    "width_px",
    "height_px",
    "leaf_count",
    "warnings",
    "error",
]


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

    @property
    def status(self) -> Status:
        if self.error:
            return Status.UNREADABLE
        return Status.OK if self.leaves or self.details else Status.NO_PLANT


def write_leaf_files(folder: Path, results: list[PhotoResult], provenance: Provenance) -> None:
    photos = [
        ({"id": id, "file_name": r.file_name, "width": r.size[0], "height": r.size[1]}, r.leaves)
        for id, r in enumerate(results, 1)
        if r.size
    ]
    write_json(folder / LEAVES_JSON, coco.data_set(photos, [coco.LEAF], provenance))
    stamp = provenance.as_columns()
    for name, columns, rows in (
        (LEAVES_CSV, LEAF_COLUMNS, _leaf_rows(results)),
        (IMAGES_CSV, IMAGE_COLUMNS, _image_rows(results)),
    ):
        stamped = (dict(zip(columns, row, strict=True)) | stamp for row in rows)
        write_csv(folder / name, [*columns, *stamp], stamped)


def write_details(path: Path, results: list[PhotoResult], provenance: Provenance) -> None:
    images = [
        {
            "file_name": result.file_name,
            "status": result.status,
            "warnings": result.warnings,
            "error": result.error,
            "leaves": result.details,
        }
        for result in results
    ]
    write_json(path, asdict(provenance) | {"images": images})


def _leaf_rows(results: list[PhotoResult]) -> Iterator[list[object]]:
    for id, result in enumerate(results, 1):
        for leaf in result.leaves:
            measures = leaf["score"], leaf["area"], *leaf["bbox"], leaf["touches_border"]
            yield [id, result.file_name, leaf["leaf_id"], *measures]


def _image_rows(results: list[PhotoResult]) -> Iterator[list[object]]:
    for id, result in enumerate(results, 1):
        measures = (*result.size, len(result.leaves)) if result.size else (None, None, None)
        yield [
            id,
            result.file_name,
            result.status,
            *measures,
            " ".join(result.warnings),
            result.error,
        ]
