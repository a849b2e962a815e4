"""COCO, with the attributes and vein maps that `midrib render` adds."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from midrib.io import coco, rle
from midrib.io.atomic import write_json
from midrib.io.coco import Record
from midrib.io.labels.drawing import GRADE, attributes_of, regions_of
from midrib.io.labels.formats import png
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.labels.roles import Role
from midrib.io.labels.sheet import Shape, Sheet, points
from midrib.io.provenance import SIGNATURE, Provenance
from midrib.io.rle import Segmentation

NOT_ATTRIBUTES = {"id", "file_name", "width", "height", "license", "coco_url", "flickr_url"}
CATEGORIES = {role: id for id, role in enumerate(Role, 1)}


def recognises(content: Record) -> bool:
    return "images" in content and "annotations" in content


def read(path: Path, content: Record) -> list[Sheet]:
    names = {str(category["id"]): category["name"] for category in content.get("categories", [])}
    by_image = defaultdict(list)
    for label in content["annotations"]:
        by_image[str(label["image_id"])].append(label)
    ours, sheets = SIGNATURE in (content.get("info") or {}), []
    for image in content["images"]:
        labels = by_image.pop(str(image["id"]), [])
        labels.sort(key=lambda label: (label.get("attributes") or {}).get("depth_order", 0))
        shapes = [s for n, label in enumerate(labels) for s in _shapes(label, n, names)]
        veins = (path.parent / "veins" / image["file_name"]).with_suffix(".png")
        if image.get("rendered") and veins.is_file():
            shapes += png.read(veins, veins, veins=True).shapes
        facts = {k: v for k, v in image.items() if isinstance(v, str | int | float)}
        facts = {name: value for name, value in facts.items() if name not in NOT_ATTRIBUTES}
        size = (int(image["width"]), int(image["height"])) if image.get("width") else None
        sheets.append(Sheet(path, image["file_name"], shapes, size, facts, upright=ours))
    if by_image:
        raise ValueError(f"annotations name image ids that it doesn't list: {', '.join(by_image)}")
    return sheets


def write(photos: list[LabelledPhoto], folder: Path) -> None:
    images = [(_image(photo), list(_annotations(photo))) for photo in photos]
    used = {label["category_id"] for _, labels in images for label in labels}
    categories = [{"id": id, "name": role} for role, id in CATEGORIES.items() if id in used]
    write_json(folder / "labels.json", coco.data_set(images, categories, Provenance()))


def _shapes(label: Record, number: int, names: dict[str, str]) -> Iterator[Shape]:
    category = str(label.get("category_id"))
    name = names.get(category, f"category {category}") if names else Role.LEAF
    named = (Role.IGNORE if label.get("iscrowd") else name,)
    region = label.get("segmentation") or []
    facts = (label.get("attributes") or {}) | {"score": label.get("score")}
    if isinstance(region, dict):
        yield Shape(named, pixels=region, group=number, attributes=facts)
    else:
        is_flat = bool(region) and not isinstance(region[0], list)  # as old versions of VIA save it
        polygons = [points(polygon) for polygon in ([region] if is_flat else region)]
        yield Shape(named, polygons, group=number, attributes=facts)
    if facts.get("midrib") and facts.get("sure", True) and not label.get("iscrowd"):
        yield Shape((Role.MIDRIB,), line=points(facts["midrib"]) + 0.5, group=number)


def _image(photo: LabelledPhoto) -> Record:
    size = {"width": photo.size[0], "height": photo.size[1]}
    facts = {k: v for k, v in attributes_of(photo).items() if k not in NOT_ATTRIBUTES}
    return {"file_name": photo.name} | size | facts


def _annotations(photo: LabelledPhoto) -> Iterator[Record]:
    def annotation(role: Role, region: Segmentation) -> Record:
        ignored = role is Role.IGNORE
        category = CATEGORIES[Role.LEAF if ignored else role]
        record = rle.measured(region, *photo.size) | {"category_id": category}
        return record | {"iscrowd": int(ignored)} | ({} if ignored else {"segmentation": region})

    for leaf in photo.leaves:
        record = annotation(Role(leaf.kind or Role.LEAF), leaf.segmentation)
        score = {} if leaf.score is None else {"score": leaf.score}
        yield record | score | {"attributes": _attributes(leaf)}
    yield from (annotation(role, region) for role, region in regions_of(photo))


def _attributes(leaf: LabelledLeaf) -> Record:
    facts = {
        GRADE: leaf.grade,
        "whole": leaf.is_whole,
        "trimmed": leaf.is_trimmed,
        "whole_area_px": leaf.whole_area_px,
        "whole_segmentation": leaf.whole_segmentation,
        "midrib": None if leaf.midrib is None else leaf.midrib.round(2).tolist(),
    }
    return {name: value for name, value in facts.items() if value is not None}
