"""Writes labelled photos in any format."""

from collections import Counter
from pathlib import Path, PurePosixPath

from midrib.core.errors import MidribError
from midrib.io.labels.formats import coco, cvat, labelme, png, via, yolo
from midrib.io.labels.options import Format
from midrib.io.labels.photo import LabelledPhoto

WRITERS = {
    Format.COCO: coco.write,
    Format.CVAT: cvat.write,
    Format.LABELME: labelme.write,
    Format.PNG: png.write,
    Format.VIA: via.write,
    Format.YOLO: yolo.write,
}
FILE_PER_PHOTO = Format.LABELME, Format.PNG, Format.YOLO


def check_room(names: list[str], to: Format, folder: Path) -> None:
    """Labels may hold hours of corrections, so none is ever replaced."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise MidribError(f"{folder} is not empty. Write labels into a new folder.")
    stems = Counter(str(PurePosixPath(name).with_suffix("")).casefold() for name in names)
    clashes = [stem for stem, count in stems.items() if count > 1]
    if clashes and to in FILE_PER_PHOTO:
        raise MidribError(f"Photos differ only in suffix, which {to} can't hold: {clashes}")


def write_labels(photos: list[LabelledPhoto], to: Format, folder: Path) -> list[str]:
    """Returns the names of the things that the format could not hold."""
    check_room([photo.name for photo in photos], to, folder)
    WRITERS[to](photos, folder)
    return _losses(photos, to)


def _losses(photos: list[LabelledPhoto], to: Format) -> list[str]:
    leaves = [leaf for photo in photos for leaf in photo.leaves]
    bare, plain = to in (Format.PNG, Format.YOLO), to is not Format.COCO
    lost = {
        "whole-leaf masks": plain and any(leaf.whole_segmentation for leaf in leaves),
        "whole and trimmed marks": plain and any(leaf.is_whole is not None for leaf in leaves),
        "scores": plain and any(leaf.score is not None for leaf in leaves),
        "occlusion grades": bare and any(leaf.grade for leaf in leaves),
        "midribs": bare and any(leaf.midrib is not None for leaf in leaves),
        "photo attributes": bare and any(p.attributes or not p.complete for p in photos),
        "leaf kinds": to is Format.PNG and any(leaf.kind for leaf in leaves),
        "ignore regions": to is Format.PNG and any(photo.ignored for photo in photos),
        "separate pieces of a leaf (joined by a seam of no width)": to is Format.YOLO
        and any(map(yolo.has_pieces, photos)),
    }
    return [name for name, is_lost in lost.items() if is_lost]
