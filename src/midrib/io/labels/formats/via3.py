"""VGG Image Annotator 3: a JSON project or a CSV export."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from midrib.io.coco import Record
from midrib.io.labels.formats import via
from midrib.io.labels.sheet import Shape, Sheet
from midrib.io.sheets import table

CSV_MARK = "# CSV_HEADER ="
# By a shape's id: its name in VIA 2, and the names of its numbers.
FIXED_SHAPES = {
    2: ("rect", "x", "y", "width", "height"),
    3: ("circle", "cx", "cy", "r"),
    4: ("ellipse", "cx", "cy", "rx", "ry"),
}
POINT_LISTS = {5: "polyline", 6: "polyline", 7: "polygon"}


def recognises(content: Record) -> bool:
    return {"file", "view", "metadata"} <= set(content)


def read(path: Path, content: Record) -> list[Sheet]:
    def file_name(view: object) -> str:
        return content["file"][str(content["view"][str(view)]["fid_list"][0])]["fname"]

    entries = ((file_name(e["vid"]), e["xy"], e["av"]) for e in content["metadata"].values())
    return _sheets(path, entries, content["attribute"])


def read_csv(path: Path, text: str) -> list[Sheet]:
    notes, _, body = text.partition(CSV_MARK)
    _, is_declared, declaration = notes.partition("# ATTRIBUTE = ")
    attributes = json.JSONDecoder().raw_decode(declaration)[0] if is_declared else {}
    _, *rows = table(body.splitlines(keepends=True))
    entries = (
        (json.loads(files)[0] if files.startswith("[") else files, json.loads(xy), json.loads(av))
        for _, files, _, _, xy, av, *_ in rows
    )
    return _sheets(path, entries, attributes)


def _sheets(
    path: Path, entries: Iterable[tuple[str, list[float], Record]], attributes: Record
) -> list[Sheet]:
    shapes: dict[str, list[Shape]] = defaultdict(list)
    facts: dict[str, Record] = defaultdict(dict)
    for name, xy, values in entries:
        named = dict(_named(attributes.get(id, {"aname": id}), v) for id, v in values.items())
        if xy:
            shapes[name].append(via.shape(_outline(int(xy[0]), xy[1:]), named))
        else:
            facts[name] |= {k: "+".join(v) if isinstance(v, dict) else v for k, v in named.items()}
    return [Sheet(path, name, own, attributes=facts[name]) for name, own in shapes.items()]


def _named(attribute: Record, value: str) -> tuple[str, object]:
    """An attribute's name, and its text or its chosen options."""
    if options := attribute.get("options"):
        return attribute["aname"], {options.get(id, id): True for id in str(value).split(",")}
    return attribute["aname"], value


def _outline(kind: int, numbers: list[float]) -> Record:
    if kind in FIXED_SHAPES:
        name, *keys = FIXED_SHAPES[kind]
        return {"name": name, **dict(zip(keys, numbers, strict=False))}
    name = POINT_LISTS.get(kind, "point")
    return {"name": name, "all_points_x": numbers[::2], "all_points_y": numbers[1::2]}
