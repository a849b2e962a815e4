"""Labelled photos, as training reads them."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from midrib.core.arrays import Array, Points, Rgb
from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.io import rle
from midrib.io.photos import read_frame

# Values of an owner map. Leaf number i has FIRST_LEAF + i.
BACKGROUND, IGNORED, UNLABELLED, FIRST_LEAF = range(4)
MIN_VISIBLE_SHARE = 0.12  # a leaf that shows less is neither to be found nor to be missed
MIN_GREEN_EXCESS = 0.035  # (2G - R - B) / (R + G + B) of anything that may be foliage


@dataclass(frozen=True)
class LabelledLeaf:
    """What a label set doesn't say is None, and adds nothing to the loss."""

    segmentation: Any  # as in COCO
    area_px: float
    kind: Kind | None = None
    whole_segmentation: Any = None
    whole_area_px: float | None = None
    midrib: Points | None = None
    is_trimmed: bool | None = None


@dataclass(frozen=True)
class LabelledPhoto:
    path: Path
    size: tuple[int, int]  # width, height
    leaves: list[LabelledLeaf]  # from the lowest to the topmost, where that is known
    ignored: tuple[Any, ...] = ()
    complete: bool = True  # False: foliage without a label may still be a leaf
    veins: Path | None = None  # a VeinClass for each pixel
    veins_traced: Path | None = None  # where it is 0, veins were not labelled

    def pixels(self) -> Rgb:
        return read_frame(self.path).pixels

    def mask(self, segmentation: Any) -> Mask:
        return rle.decode(segmentation, *self.size)

    @cached_property
    def owners(self) -> Array:
        """What each pixel belongs to. Where labels overlap, the smaller leaf wins."""
        dtype = np.uint8 if FIRST_LEAF + len(self.leaves) <= 256 else np.uint16
        owners = np.full(self.size[::-1], BACKGROUND, dtype)
        if not self.complete:
            owners[_may_be_foliage(self.pixels())] = UNLABELLED
        regions = [(IGNORED, segmentation) for segmentation in self.ignored]
        for index, leaf in sorted(enumerate(self.leaves), key=lambda pair: -pair[1].area_px):
            glimpse = leaf.area_px < MIN_VISIBLE_SHARE * (leaf.whole_area_px or 0)
            regions.append((IGNORED if glimpse else FIRST_LEAF + index, leaf.segmentation))
        for owner, segmentation in regions:
            mask = self.mask(segmentation)
            owners[mask.slices][mask.pixels] = owner
        return owners


def read_coco(labels: Path, images: Path, veins: Path | None = None) -> list[LabelledPhoto]:
    """Reads a COCO file, with the attributes that `midrib render` adds where it has them."""
    content = json.loads(labels.read_bytes())
    kinds = {c["id"]: Kind(c["name"]) for c in content["categories"] if c["name"] in list(Kind)}
    by_image = defaultdict(list)
    for label in content["annotations"]:
        by_image[label["image_id"]].append(label)
    photos = []
    for image in content["images"]:
        found = by_image[image["id"]]
        found.sort(key=lambda label: label.get("attributes", {}).get("depth_order", 0))
        photos.append(
            LabelledPhoto(
                path=images / image["file_name"],
                size=(image["width"], image["height"]),
                leaves=[_leaf(label, kinds) for label in found if not label.get("iscrowd")],
                ignored=tuple(label["segmentation"] for label in found if label.get("iscrowd")),
                complete=image.get("complete", True),
                veins=(veins / image["file_name"]).with_suffix(".png") if veins else None,
            )
        )
    return photos


def _leaf(label: dict[str, Any], kinds: dict[int, Kind]) -> LabelledLeaf:
    attributes = label.get("attributes", {})
    return LabelledLeaf(
        segmentation=label["segmentation"],
        area_px=label["area"],
        kind=kinds.get(label["category_id"]),
        whole_segmentation=attributes.get("whole_segmentation"),
        whole_area_px=attributes.get("whole_area_px"),
        midrib=np.array(attributes["midrib"], np.float32) if "midrib" in attributes else None,
        is_trimmed=attributes.get("trimmed"),
    )


def _may_be_foliage(photo: Rgb) -> Array:
    red, green, blue = cv2.blur(photo, (5, 5)).astype(np.float32).transpose(2, 0, 1)
    return np.asarray(2 * green - red - blue > MIN_GREEN_EXCESS * (red + green + blue))
