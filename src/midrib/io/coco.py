"""The parts of a COCO data set that every writer shares."""

from dataclasses import asdict
from typing import Any

from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.io import rle
from midrib.io.provenance import Provenance

Record = dict[str, Any]
AnnotatedImage = tuple[Record, list[Record]]

LEAF: Record = {"id": 1, "name": "leaf"}
KINDS: dict[Kind, Record] = {
    kind: {"id": id, "name": kind.value} for id, kind in enumerate(Kind, 1)
}


def annotation(mask: Mask, category_id: int, width: int, height: int) -> Record:
    return {
        "category_id": category_id,
        "segmentation": rle.encode(mask, width, height),
        "area": mask.area_px,
        "bbox": list(mask.box),
        "iscrowd": 0,
    }


def data_set(
    photos: list[AnnotatedImage], categories: list[Record], provenance: Provenance
) -> Record:
    """Joins pairs of an image and its annotations, numbering whatever has no `id`."""
    images: list[Record] = []
    annotations: list[Record] = []
    for number, (image, labels) in enumerate(photos, 1):
        images.append({"id": number} | image)
        for label in labels:
            annotations.append({"id": len(annotations) + 1, "image_id": images[-1]["id"], **label})
    info = asdict(provenance)
    return {"info": info, "images": images, "categories": categories, "annotations": annotations}
