"""VGG Image Annotator 1 and 2: projects and exports, as JSON or CSV."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from midrib.io.atomic import write_json
from midrib.io.coco import Record
from midrib.io.labels.drawing import attributes_of, shapes_of, strokes
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.sheet import Shape, Sheet, ellipse, points, rectangle
from midrib.io.sheets import table

PROJECT_KEY, GROUP = "_via_img_metadata", "group_id"
SHAPE_COLUMN = "region_shape_attributes"
CLASS_ATTRIBUTES = {"label", "class", "type", "category"}  # a number in one of them is a name


def recognises(content: Record) -> bool:
    files = content.get(PROJECT_KEY, content).values()
    return any(isinstance(file, dict) and "regions" in file for file in files)


def read(path: Path, content: Record) -> list[Sheet]:
    """A project lists all of its photos, so one with no region counts as not labelled yet."""
    sheets = []
    for file in content.get(PROJECT_KEY, content).values():
        regions = file["regions"].values() if isinstance(file["regions"], dict) else file["regions"]
        shapes = [shape(r["shape_attributes"], r["region_attributes"]) for r in regions if r]
        if shapes:
            facts = {k: "+".join(_texts(v)) for k, v in (file.get("file_attributes") or {}).items()}
            sheets.append(Sheet(path, file["filename"], shapes, attributes=facts))
    return sheets


def read_csv(path: Path, text: str) -> list[Sheet]:
    lines = text.splitlines(keepends=True)
    start = next((n for n, line in enumerate(lines) if SHAPE_COLUMN in line), None)
    if start is None:
        return []
    header, *rows = table(lines[start:])
    files: dict[str, Record] = {}
    for row in rows:
        cells = dict(zip((name.strip("# ") for name in header), row, strict=False))
        own, outline, facts = (
            _json_cell(cells, name)
            for name in ("file_attributes", SHAPE_COLUMN, "region_attributes")
        )
        file = {"filename": cells["filename"], "file_attributes": own, "regions": []}
        regions = files.setdefault(cells["filename"], file)["regions"]
        regions += [{"shape_attributes": outline, "region_attributes": facts}] if outline else []
    return read(path, files)


def _json_cell(cells: dict[str, str], column: str) -> Record:
    try:
        return json.loads(cells[column] or "{}")
    except json.JSONDecodeError as error:
        raise ValueError(f"a {column} cell of {cells['filename']} is not JSON: {error}") from error


def shape(outline: Record, attributes: Record) -> Shape:
    """VIA has no label as such: any attribute may hold it."""
    form: dict[str, Any] = {}
    match outline["name"]:
        case "polygon":
            form["polygons"] = [_corners(outline)]
        case "polyline":
            form["line"] = _corners(outline)
        case "rect":
            corner, sides = points([outline[key] for key in ("x", "y", "width", "height")])
            form["polygons"] = [rectangle(corner, corner + sides)]
        case "circle" | "ellipse":
            across, down = (
                outline[key] if key in outline else outline["r"] for key in ("rx", "ry")
            )
            ring = ellipse(outline["cx"], outline["cy"], across, down, outline.get("theta", 0))
            form["polygons"] = [ring]
    names = tuple(
        text
        for key, value in attributes.items()
        for text in _texts(value)
        if key.lower() in CLASS_ATTRIBUTES or not text.isdigit()
    )
    return Shape(names, group=attributes.get(GROUP) or None, **form)


def write(photos: list[LabelledPhoto], folder: Path) -> None:
    files = {}
    for photo in photos:
        regions = [
            {
                "shape_attributes": {
                    "name": "polygon" if drawn.line is None else "polyline",
                    "all_points_x": stroke[:, 0].tolist(),
                    "all_points_y": stroke[:, 1].tolist(),
                },
                "region_attributes": {"label": drawn.names[0], GROUP: str(drawn.group or "")}
                | drawn.attributes,
            }
            for drawn in shapes_of(photo)
            for stroke in strokes(drawn)
        ]
        size = photo.path.stat().st_size
        facts = {name: str(value) for name, value in attributes_of(photo).items()}
        file = {"filename": photo.name, "size": size, "regions": regions, "file_attributes": facts}
        files[f"{photo.name}{size}"] = file
    write_json(folder / "via.json", files)


def _corners(outline: Record) -> Any:
    return points(np.c_[outline["all_points_x"], outline["all_points_y"]])


def _texts(value: Any) -> list[str]:
    """A checkbox holds each of its options, on or off."""
    values = (
        [name for name, is_on in value.items() if is_on] if isinstance(value, dict) else [value]
    )
    return [text for text in (str(value).strip() for value in values) if text]
