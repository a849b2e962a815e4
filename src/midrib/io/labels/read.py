"""Reads a set of labels in any format, or lists everything that is wrong with it."""

import csv
import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree.ElementTree import ParseError

from yaml import YAMLError

from midrib.core.errors import MidribError
from midrib.io.folders import files_under
from midrib.io.labels.assemble import assemble
from midrib.io.labels.formats import coco, cvat, labelme, png, via, via3, yolo
from midrib.io.labels.locate import PhotoFinder
from midrib.io.labels.options import Coordinates
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.placement import place
from midrib.io.labels.roles import Role, role_of
from midrib.io.labels.sheet import Sheet
from midrib.io.photos import read_frame, read_header

BAD_SYNTAX = ParseError, csv.Error, YAMLError
MALFORMED = ValueError, LookupError, TypeError, AttributeError, OSError, *BAD_SYNTAX


@dataclass(frozen=True)
class Reading:
    images: Path | None = None
    renames: dict[str, Role] = field(default_factory=dict)
    coordinates: Coordinates | None = None
    line_width_px: float | None = None
    vein_pngs: bool = False  # label PNGs hold vein classes, not leaves
    decode: bool = False  # also check the pixels of each photo


def read_labels(labels: Path, reading: Reading | None = None) -> list[LabelledPhoto]:
    """`labels` is a file, or a folder of them."""
    reading, problems = reading or Reading(), list[str]()
    for path in filter(None, (labels, reading.images)):
        if not path.exists():
            raise MidribError(f"There is no file or folder {path}.")
    sheets = _sheets(labels, reading, problems)
    find = PhotoFinder(labels, reading.images, {sheet.source for sheet in sheets})
    photos: dict[Path, LabelledPhoto] = {}
    for sheet in sheets:
        with _noting(problems, f"{sheet.source}, {sheet.file_name}"):
            path = Path(os.path.abspath(find(sheet)))  # noqa: PTH100 - resolving would rename links
            if path in photos:
                raise MidribError("the photo is labelled twice. Give only one of its label files.")
            photos[path] = _photo(sheet, path, reading)
    problems += _unknown_names(sheets, reading.renames)
    if problems:
        raise MidribError("\n  ".join([f"Problems in the labels: {len(problems)}", *problems]))
    if not photos:
        raise MidribError(f"There are no labels in {labels}.")
    top = os.path.commonpath([path.parent for path in photos])
    return [replace(p, name=p.path.relative_to(top).as_posix()) for p in photos.values()]


def _sheets(labels: Path, reading: Reading, problems: list[str]) -> list[Sheet]:
    """In a folder, PNGs count as labels only if nothing else does: they are often the photos."""
    files, sheets = files_under(labels) if labels.is_dir() else [labels], []
    for path in files:
        with _noting(problems, str(path)):
            sheets += _read_file(path)
    if not sheets and not problems:
        for path in png.label_files(files, reading.images):
            with _noting(problems, str(path)):
                sheets.append(png.read(path, labels, reading.vein_pngs))
    return sheets


def _read_file(path: Path) -> list[Sheet]:
    """Nothing, for a file that holds no labels."""
    match path.suffix.lower():
        case ".json":
            content = json.loads(path.read_bytes())
            for tool in (labelme, coco, via3, via):
                if isinstance(content, dict) and tool.recognises(content):
                    return tool.read(path, content)
        case ".csv":
            text = path.read_text("utf-8-sig")
            return via3.read_csv(path, text) if via3.CSV_MARK in text else via.read_csv(path, text)
        case ".xml":
            return cvat.read(path)
        case ".txt":
            return yolo.read(path)
    return []


def _photo(sheet: Sheet, path: Path, reading: Reading) -> LabelledPhoto:
    size, turn = read_header(path)
    if reading.decode:
        read_frame(path)
    attributes = dict(sheet.attributes)
    complete = str(attributes.pop("complete", True)).lower() != "false"
    roles = [(role_of(shape.names, reading.renames), shape) for shape in sheet.shapes]
    return assemble(
        LabelledPhoto(path, size, [], complete=complete, attributes=attributes),
        [(role, shape) for role, shape in roles if role and role is not Role.BACKGROUND],
        place(sheet, size, turn, reading.coordinates),
        reading.line_width_px,
    )


def _unknown_names(sheets: list[Sheet], renames: dict[str, Role]) -> list[str]:
    names = Counter(shape.names for sheet in sheets for shape in sheet.shapes)
    return [
        f"Unknown label '{', '.join(name)}' (shapes: {count}). Say what it is with "
        f"--label '{name[0]}=ROLE', where ROLE is one of {', '.join(Role)}."
        for name, count in names.items()
        if not role_of(name, renames)
    ]


@contextmanager
def _noting(problems: list[str], place: str) -> Iterator[None]:
    try:
        yield
    except MALFORMED as error:
        cause = f"the entry {error} is missing." if isinstance(error, KeyError) else error
        problems.append(f"{place}: {cause}")
