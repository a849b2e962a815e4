"""The file of named regions."""

import json
from pathlib import Path

import numpy as np

from midrib.core.errors import MidribError
from midrib.io.labels.formats import labelme
from midrib.io.labels.read import MALFORMED
from midrib.io.labels.sheet import rectangle
from midrib.io.sheets import read_table
from midrib.phenotyping.regions import Layout, Region, areas_px

BOX = "left_px", "top_px", "width_px", "height_px"


def read_layout(path: Path | None, grid: tuple[int, int] | None) -> Layout:
    """From shapes drawn in LabelMe, or from a table of boxes."""
    if not path:
        return Layout([], grid=grid)
    drawn, size = _drawn(path) if path.suffix.lower() == ".json" else (_listed(path), None)
    areas = areas_px(drawn)
    if not areas or not all(areas) or not all(areas.values()):
        raise MidribError(f"{path} must hold regions, each with a name and an area.")
    return Layout(drawn, size, grid)


def _drawn(path: Path) -> tuple[list[Region], tuple[int, int] | None]:
    try:
        (sheet,) = labelme.read(path, json.loads(path.read_bytes()))
    except MALFORMED as error:
        raise MidribError(f"Can't read {path} as a LabelMe file: {error}") from error
    outlines = [
        (s.names[0], s.polygons[0] if s.polygons else np.zeros((3, 2))) for s in sheet.shapes
    ]
    return outlines, sheet.size


def _listed(path: Path) -> list[Region]:
    table = read_table(path)
    boxes = zip(table.texts("name").values(), table.numbers(*BOX), strict=True)
    return [(name, rectangle(box[:2], box[:2] + box[2:])) for name, box in boxes]
