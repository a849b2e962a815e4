"""LabelMe: a JSON file for each photo."""

import os
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from midrib.core.mask import Mask
from midrib.io.atomic import write_json
from midrib.io.coco import Record
from midrib.io.labels.drawing import attributes_of, shapes_of, strokes
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.sheet import Shape, Sheet, ellipse, points, rectangle

VERSION = "5.0.0"  # of the layout that is written


def recognises(content: Record) -> bool:
    return "shapes" in content and "imagePath" in content


def read(path: Path, content: Record) -> list[Sheet]:
    size = content.get("imageWidth"), content.get("imageHeight")
    shapes = [_shape(shape) for shape in content["shapes"]]
    stated: Any = size if all(size) else None
    attributes = _from_flags(content.get("flags"))
    return [Sheet(path, content["imagePath"], shapes, stated, attributes, upright=True)]


def write(photos: list[LabelledPhoto], folder: Path) -> None:
    for photo in photos:
        path = (folder / photo.name).with_suffix(".json")
        shapes = [
            {
                "label": shape.names[0],
                "points": stroke.tolist(),
                "group_id": shape.group,
                "shape_type": "polygon" if shape.line is None else "linestrip",
                "flags": _to_flags(shape.attributes),
            }
            for shape in shapes_of(photo)
            for stroke in strokes(shape)
        ]
        content = {
            "version": VERSION,
            "flags": _to_flags(attributes_of(photo)),
            "shapes": shapes,
            "imagePath": Path(os.path.relpath(photo.path, path.parent.resolve())).as_posix(),
            "imageData": None,
            "imageHeight": photo.size[1],
            "imageWidth": photo.size[0],
        }
        write_json(path, content)


def _shape(shape: Record) -> Shape:
    corners, form = points(shape["points"]), dict[str, Any]()
    match shape.get("shape_type") or "polygon":
        case "polygon" | "oriented_rectangle":
            form["polygons"] = [corners]
        case "rectangle":
            form["polygons"] = [rectangle(corners.min(0), corners.max(0))]
        case "circle":
            (x, y), radius = corners[0], float(np.linalg.norm(corners[1] - corners[0]))
            form["polygons"] = [ellipse(x, y, radius, radius)]
        case "line" | "linestrip":
            form["line"] = corners
        case "mask":
            patch = np.asarray(Image.open(BytesIO(b64decode(shape["mask"]))).convert("L"))
            form["pixels"] = Mask.tight(patch > 0, *corners.min(0).astype(int).tolist())
    facts = _from_flags(shape.get("flags"))
    return Shape((shape["label"],), group=shape.get("group_id"), attributes=facts, **form)


def _to_flags(attributes: Record) -> dict[str, bool]:
    """A flag is only on or off, so its name carries the value."""
    return {f"{name}={value}": True for name, value in attributes.items()}


def _from_flags(flags: dict[str, bool] | None) -> Record:
    parts = (flag.partition("=") for flag, is_on in (flags or {}).items() if is_on)
    return {name: value or name for name, _, value in parts}
