"""YOLO segmentation: a text file for each photo, and the class names in YAML."""

import re
from functools import reduce
from pathlib import Path

import yaml

from midrib.geometry.outlines import seamed
from midrib.io.atomic import replacing
from midrib.io.labels.drawing import shapes_of
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.roles import LEAF_ROLES, Role
from midrib.io.labels.sheet import Shape, Sheet, points

FIRST_ROW = re.compile(rb"(\xef\xbb\xbf)?\s*(\d+\s+[-\d.]|$)")  # unlike a README's or a file list's
NAMES_WITHIN_FOLDERS = 3


def read(path: Path) -> list[Sheet]:
    if not FIRST_ROW.match(path.read_bytes()):
        return []
    names, shapes = _class_names(path), []
    for number, *values in filter(None, map(str.split, path.read_text("utf-8-sig").splitlines())):
        # Four values are a box, which is no outline. One left over is a prediction's score.
        corners = points(values[: len(values) // 2 * 2])
        shapes.append(Shape((names.get(int(number), f"class {number}"),), [corners]))
    folders = [name for name in path.resolve().parent.parts if name != "labels"]
    return [Sheet(path, "/".join([*folders[-2:], path.stem]), shapes, relative=True)]


def write(photos: list[LabelledPhoto], folder: Path) -> None:
    drawn = [[shape for shape in shapes_of(photo) if shape.polygons] for photo in photos]
    used = {shape.names[0] for shapes in drawn for shape in shapes}
    names = [role.value for role in Role if role in used]
    for photo, shapes in zip(photos, drawn, strict=True):
        rows = []
        for shape in shapes:
            corners = (reduce(seamed, shape.polygons) / photo.size).clip(0, 1).ravel()
            rows.append(f"{names.index(shape.names[0])} {' '.join(f'{v:.6f}' for v in corners)}\n")
        with replacing((folder / "labels" / photo.name).with_suffix(".txt")) as draft:
            draft.write_text("".join(rows))
    with replacing(folder / "data.yaml") as draft:
        settings = {"train": "images", "val": "images", "names": dict(enumerate(names))}
        draft.write_text(yaml.safe_dump(settings))


def has_pieces(photo: LabelledPhoto) -> bool:
    return any(len(s.polygons) > 1 and s.names[0] in LEAF_ROLES for s in shapes_of(photo))


def _class_names(labels: Path) -> dict[int, str]:
    for folder in labels.resolve().parents[:NAMES_WITHIN_FOLDERS]:
        for path in (folder / name for name in ("data.yaml", "dataset.yaml", "classes.txt")):
            if path.is_file():
                text = path.read_text("utf-8-sig")
                names = (
                    text.splitlines() if path.suffix == ".txt" else yaml.safe_load(text)["names"]
                )
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {int(number): str(name) for number, name in pairs}
    return {0: Role.LEAF}
