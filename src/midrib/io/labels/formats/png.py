"""Label PNGs: a number or colour for each leaf, or a class for each vein pixel."""

import re
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from midrib.core.arrays import Array
from midrib.core.mask import Mask
from midrib.core.veins import VeinClass
from midrib.io.atomic import replacing
from midrib.io.labels.photo import UNTRACED, LabelledPhoto
from midrib.io.labels.roles import Role
from midrib.io.labels.sheet import Shape, Sheet

MARKED_NAME = re.compile(r"_(label|mask)$", re.IGNORECASE)
VEIN_ROLES = {
    int(VeinClass.MAIN): Role.MAIN_VEIN,
    int(VeinClass.BRANCH): Role.BRANCH_VEIN,
    UNTRACED: Role.UNTRACED,
}
MAX_LEAVES = 5000
WHITE = 255


def label_files(files: list[Path], images: Path | None) -> list[Path]:
    """Those named as labels; failing that, all PNGs, if the photos are elsewhere."""
    pngs = [path for path in files if path.suffix.lower() == ".png"]
    return [path for path in pngs if MARKED_NAME.search(path.stem)] or (pngs if images else [])


def read(path: Path, top: Path, veins: bool) -> Sheet:
    with Image.open(path) as image:
        is_colour = len(image.getbands()) > 1
        values = np.asarray(image.convert("RGB") if is_colour else image).astype(np.int32)
    if is_colour:
        is_grey = (values == values[..., :1]).all()
        values = values[..., 0] if is_grey else values @ np.array([2**16, 2**8, 1], np.int32)
    present = np.unique(values[values > 0]).tolist()
    if len(present) > MAX_LEAVES:
        raise ValueError(f"it has over {MAX_LEAVES} values, so it is a picture and no label map.")
    if present == [WHITE] and (veins or _piece_count(values) > 1):
        raise ValueError("it is black and white, so it doesn't tell leaves or vein classes apart.")
    shapes = [
        Shape(
            (VEIN_ROLES.get(value, f"value {value}") if veins else Role.LEAF,),
            pixels=Mask.tight(values == value),
        )
        for value in present
    ]
    name = path.relative_to(top) if top.is_dir() else Path(path.name)
    return Sheet(path, name.with_suffix("").as_posix(), shapes, (values.shape[1], len(values)))


def write(photos: list[LabelledPhoto], folder: Path) -> None:
    for photo in photos:
        numbers = np.zeros(photo.size[::-1], np.uint16)
        for number, leaf in enumerate(photo.leaves, 1):
            mask = photo.mask(leaf.segmentation)
            numbers[mask.slices][mask.pixels] = number
        maps = {"leaves": numbers} | ({"veins": photo.vein_classes()} if photo.has_veins else {})
        for kind, values in maps.items():
            with replacing((folder / kind / photo.name).with_suffix(".png")) as draft:
                Image.fromarray(values).save(draft)


def _piece_count(values: Array) -> int:
    return cv2.connectedComponents((values > 0).view(np.uint8))[0] - 1
