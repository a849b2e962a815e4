"""Real leaves and backgrounds: textures for rendered scenes, and the labelled grape leaves."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from benchmark import ACCURACY
from PIL import Image

from midrib.core.arrays import Rgb
from midrib.core.mask import Mask
from midrib.io import rle
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.rendering.materials import Cutout, Materials

MAX_BORDER_SHARE = 0.12  # of a leaf's outline that the frame may have cut off


def collect(data: Path) -> Materials:
    cucumber = _labelled_leaves(data / "leaves/cucumber")
    photos = [_read(path) for path in sorted(data.glob("veins/grape/train/images/*.jpg"))[::4]]
    grape = [Cutout.from_photo(photo, backlit_leaf(photo)) for photo in photos]
    ground = [_read(path) for path in sorted(data.glob("backgrounds/*/*.jpg"))]
    return Materials([cucumber, cucumber, cucumber, grape], ground)


def grape(folder: Path) -> list[LabelledPhoto]:
    photos = []
    for photo in ACCURACY["grape_veins"](folder):
        mask, (leaf,) = backlit_leaf(photo.pixels()), photo.leaves
        outlined = LabelledLeaf(rle.encode(mask, *photo.size), mask.area_px, midrib=leaf.midrib)
        photos.append(replace(photo, leaves=[outlined]))
    return photos


def backlit_leaf(photo: Rgb) -> Mask:
    """The largest dark region on a light table."""
    _, dark = cv2.threshold(photo[..., 2], 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    _, regions, stats, _ = cv2.connectedComponentsWithStats(dark)
    return Mask.tight(regions == 1 + stats[1:, cv2.CC_STAT_AREA].argmax())


def _labelled_leaves(folder: Path) -> list[Cutout]:
    labels = json.loads((folder / "train.json").read_text())
    images = {image["id"]: image for image in labels["images"]}
    cutouts = []
    for label in labels["annotations"]:
        image = images[label["image_id"]]
        mask = rle.decode(label["segmentation"], image["width"], image["height"])
        frame = mask.within(0, 0, image["width"], image["height"])
        on_border = frame.sum() - frame[2:-2, 2:-2].sum()
        nearly_whole = on_border / 2 < MAX_BORDER_SHARE * 4 * np.sqrt(mask.area_px)
        large = mask.area_px > frame.size / 5
        if not label["iscrowd"] and (label["attributes"]["whole"] or (nearly_whole and large)):
            cutouts.append(Cutout.from_photo(_read(folder / "train" / image["file_name"]), mask))
    return cutouts


def _read(path: Path) -> Rgb:
    return np.asarray(Image.open(path).convert("RGB"))
