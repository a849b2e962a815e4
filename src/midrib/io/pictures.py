"""Names and encodes the pictures that a run leaves."""

import hashlib
import os
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from midrib.core.arrays import Array

MAX_NAME_BYTES = 255


def picture_path(folder: str, name: str, suffix: str) -> str:
    path = PurePosixPath(folder, name + suffix)
    if len(encoded := os.fsencode(path.name)) > MAX_NAME_BYTES:
        path = path.with_name(f"{hashlib.sha256(encoded).hexdigest()[:8]}-{path.name[-50:]}")
    return str(path)


def jpeg(pixels: Array, comment: str) -> bytes:
    return _encoded(pixels, "JPEG", quality=90, comment=comment)


def png(pixels: Array, comment: str) -> bytes:
    notes = PngInfo()
    notes.add_text("Comment", comment)
    return _encoded(pixels, "PNG", compress_level=1, pnginfo=notes)


def _encoded(pixels: Array, format: str, **options: Any) -> bytes:
    Image.fromarray(pixels).save(file := BytesIO(), format, **options)
    return file.getvalue()
