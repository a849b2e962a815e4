"""The choices of how to read and write labels. Light, as `--help` imports it."""

from enum import StrEnum


class Format(StrEnum):
    COCO = "coco"
    CVAT = "cvat"
    LABELME = "labelme"
    PNG = "png"
    VIA = "via"
    YOLO = "yolo"


class Editor(StrEnum):
    LABELME = Format.LABELME
    CVAT = Format.CVAT


class Coordinates(StrEnum):
    """The pixels that labels were drawn on, for a photo with an EXIF rotation."""

    UPRIGHT = "upright"
    STORED = "stored"
