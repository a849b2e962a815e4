"""CVAT for images 1.1: one XML file."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from midrib.core.mask import Mask
from midrib.io.atomic import replacing
from midrib.io.labels.drawing import attributes_of, shapes_of, strokes
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.roles import Role
from midrib.io.labels.sheet import Shape, Sheet, ellipse, points, rectangle

PHOTO_TAG = "photo"  # the label of the tag that holds a photo's attributes


def read(path: Path) -> list[Sheet]:
    """A task lists all of its photos, so one with no shape or tag counts as not labelled yet."""
    root, sheets = ElementTree.parse(path).getroot(), []
    if root.find("track") is not None:
        raise ValueError("it holds video tracks. Export the task as 'CVAT for images'.")
    for image in filter(len, root.findall("image")):
        drawn = sorted(image, key=lambda element: int(element.get("z_order", 0)))
        shapes, facts = [_shape(e) for e in drawn if e.tag != "tag"], dict[str, Any]()
        for tag in image.findall("tag"):
            name = tag.attrib["label"]
            facts |= _attributes(tag) or ({} if name == PHOTO_TAG else {name: name})
        size = int(image.attrib["width"]), int(image.attrib["height"])
        sheets.append(Sheet(path, image.attrib["name"], shapes, size, facts))
    return sheets


def write(photos: list[LabelledPhoto], folder: Path) -> None:
    root = Element("annotations")
    SubElement(root, "version").text = "1.1"
    labels = SubElement(SubElement(SubElement(root, "meta"), "task"), "labels")
    for number, photo in enumerate(photos):
        width, height = map(str, photo.size)
        image = SubElement(root, "image", id=str(number), name=photo.name, width=width)
        image.set("height", height)
        for shape in shapes_of(photo):
            for stroke in strokes(shape):
                _add_attributes(_add_stroke(image, shape, stroke.tolist()), shape.attributes)
        if attributes_of(photo) or not len(image):
            _add_attributes(SubElement(image, "tag", label=PHOTO_TAG), attributes_of(photo))
    for name in sorted({e.attrib["label"] for e in root.iterfind("image/*")} | {Role.LEAF}):
        label = SubElement(labels, "label")
        SubElement(label, "name").text = name
        declared = SubElement(label, "attributes")
        used = root.iterfind(f"image/*[@label='{name}']/attribute")
        for attribute in sorted({element.attrib["name"] for element in used}):
            SubElement(SubElement(declared, "attribute"), "name").text = attribute
    ElementTree.indent(root)
    with replacing(folder / "annotations.xml") as draft:
        ElementTree.ElementTree(root).write(draft, "utf-8", xml_declaration=True)


def _shape(element: Element) -> Shape:
    def numbers(*names: str) -> list[float]:
        return [float(element.attrib[name]) for name in names]

    turn, form = np.radians(float(element.get("rotation", 0))), dict[str, Any]()
    drawn = element.get("points", "").replace(";", ",").split(",")
    match element.tag:
        case "polygon":
            form["polygons"] = [points(drawn)]
        case "polyline":
            form["line"] = points(drawn)
        case "box":
            one, other = points(numbers("xtl", "ytl", "xbr", "ybr"))
            form["polygons"] = [rectangle(one, other, turn)]
        case "ellipse":
            x, y, across, down = numbers("cx", "cy", "rx", "ry")
            form["polygons"] = [ellipse(x, y, across, down, turn)]
        case "mask":
            left, top, width, height = map(int, numbers("left", "top", "width", "height"))
            runs = np.array(element.attrib["rle"].split(","), int)
            if runs.sum() != width * height:
                raise ValueError("the runs of a mask don't fill its box.")
            patch = np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(height, width)
            form["pixels"] = Mask.tight(patch, left, top)
    group = int(element.get("group_id", 0)) or None
    return Shape((element.attrib["label"],), group=group, attributes=_attributes(element), **form)


def _attributes(element: Element) -> dict[str, Any]:
    texts = {child.attrib["name"]: child.text or "" for child in element.findall("attribute")}
    return {name: {"true": True, "false": False}.get(text, text) for name, text in texts.items()}


def _add_stroke(image: Element, shape: Shape, corners: list[list[float]]) -> Element:
    settings = {
        "label": shape.names[0],
        "occluded": "0",
        "points": ";".join(f"{x},{y}" for x, y in corners),
        "z_order": "0",
    } | ({} if shape.group is None else {"group_id": str(shape.group)})
    return SubElement(image, "polygon" if shape.line is None else "polyline", settings)


def _add_attributes(element: Element, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        SubElement(element, "attribute", name=name).text = str(value)
