"""Reads whatever a camera or an editor saved as an upright 8-bit RGB frame."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from midrib.core.arrays import Array
from midrib.core.errors import UnreadablePhoto
from midrib.core.frame import Frame
from midrib.geometry.orientation import Orientation


@dataclass(frozen=True)
class Encoded:
    """A file's contents, away from any disk."""

    name: str
    content: bytes = field(repr=False)

    def open(self) -> BytesIO:
        return BytesIO(self.content)

    def __str__(self) -> str:
        return self.name


PhotoLike = str | os.PathLike[str] | Image.Image | Array | Frame | Encoded

MAX_PIXELS = 200_000_000
HEIC_SUFFIXES = {".heic", ".heif"}
SENSOR_BITS = (8, 10, 12, 14, 16)  # what a 16-bit file may hold
EXIF_TURNS = {
    2: Orientation(flip_x=True),
    3: Orientation(flip_x=True, flip_y=True),
    4: Orientation(flip_y=True),
    5: Orientation(swap=True),
    6: Orientation(flip_y=True, swap=True),
    7: Orientation(flip_x=True, flip_y=True, swap=True),
    8: Orientation(flip_x=True, swap=True),
}

if Image.MAX_IMAGE_PIXELS:  # Pillow's own limit is below ours
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def read_frame(photo: PhotoLike) -> Frame:
    """Takes a path, a PIL image, or a grey, RGB or RGBA array of uint8 or uint16."""
    if isinstance(photo, Frame):
        return photo
    if isinstance(photo, np.ndarray):
        return _from_array(photo)
    if not isinstance(photo, str | os.PathLike | Image.Image | Encoded):
        raise TypeError(f"A photo is a path, a PIL image or an array, not {type(photo).__name__}.")
    try:
        if isinstance(photo, Image.Image):
            return _from_image(photo.copy())
        return _read(photo if isinstance(photo, Encoded) else Path(photo))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError, cv2.error) as error:
        raise UnreadablePhoto(f"Can't read {photo}: {_cause(error, photo)}") from error


def read_header(path: Path) -> tuple[tuple[int, int], Orientation]:
    """The upright size, and what makes the stored pixels upright."""
    with suppress(OSError, Image.DecompressionBombError), _open(path) as image:
        turn = EXIF_TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1), Orientation())
        return read_frame(path).size if turn.swap else image.size, turn
    return read_frame(path).size, Orientation()  # raises the error that names the cause


def time_taken(file: Path | Encoded) -> datetime | None:
    """By the camera's clock, from EXIF."""
    with _open(file) as image, suppress(ValueError):  # a clock that was never set writes zeros
        if image.format == "PNG" and "exif" not in image.info:
            return None  # Pillow would decode it all, to look at its end
        time = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
        return datetime.strptime(str(time)[:19], "%Y:%m:%d %H:%M:%S")
    return None


def _open(file: Path | Encoded) -> Image.Image:
    if _is_heic(file):
        with suppress(ImportError):
            import pillow_heif

            pillow_heif.register_heif_opener()
    return Image.open(file.open() if isinstance(file, Encoded) else file)


def _is_heic(file: object) -> bool:
    return Path(str(file)).suffix.lower() in HEIC_SUFFIXES


def _read(file: Path | Encoded) -> Frame:
    with _open(file) as image:
        _check_size(*image.size)
        if not _is_deep_colour(image):
            return _from_image(image)
        # Pillow keeps only the top byte of 16-bit colour, which is nearly empty for 12-bit data.
        image.load()
        content = file.content if isinstance(file, Encoded) else file.read_bytes()
        deep = cv2.imdecode(np.frombuffer(content, "B"), cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)
        if deep is None:
            raise UnreadablePhoto("its 16-bit pixels can't be decoded")
        return Frame(_from_array(deep[..., ::-1]).pixels, _from_image(image).opaque)


def _is_deep_colour(image: Image.Image) -> bool:
    layout = str([tile.args for tile in getattr(image, "tile", [])])
    return image.mode in ("RGB", "RGBA") and any(f";16{order}" in layout for order in "BLN")


def _from_image(image: Image.Image) -> Frame:
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):
        return _from_array(np.asarray(image).clip(0, 65535).astype(np.uint16))
    if image.mode == "F":
        raise UnreadablePhoto("it holds floating-point pixels; save it with 8 or 16 bits")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return _from_array(np.asarray(image if image.mode == mode else image.convert(mode)))


def _from_array(array: Array) -> Frame:
    pixels = array[..., None] if array.ndim == 2 else array
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4) or not pixels.size:
        raise UnreadablePhoto(f"A photo's shape is (height, width, 3), not {array.shape}.")
    if pixels.dtype not in (np.uint8, np.uint16):
        raise UnreadablePhoto(f"A photo's pixels are uint8 or uint16, not {array.dtype}.")
    _check_size(pixels.shape[1], pixels.shape[0])
    colour, opaque = np.ascontiguousarray(pixels[..., :3]), None
    if pixels.shape[2] == 4:
        opaque = pixels[..., 3] > pixels[..., 3].max() // 2
    if colour.dtype == np.uint16:
        brightest = colour.max()
        bits = next(bits for bits in SENSOR_BITS if int(brightest) < 2**bits)
        colour = (colour >> (bits - 8)).astype(np.uint8)
    if colour.shape[2] == 1:
        colour = np.repeat(colour, 3, axis=2)
    return Frame(colour, None if opaque is None or opaque.all() else opaque)


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadablePhoto(f"{width}x{height} is over the limit of {MAX_PIXELS // 10**6} MP")


def _cause(error: Exception, photo: object) -> str:
    if isinstance(error, Image.DecompressionBombError):
        return f"it is over the limit of {MAX_PIXELS // 10**6} MP"
    if not isinstance(error, UnidentifiedImageError):
        return getattr(error, "strerror", None) or str(error)
    if not (photo.content if isinstance(photo, Encoded) else Path(str(photo)).stat().st_size):
        return "the file is empty"
    if _is_heic(photo) and "HEIF" not in Image.OPEN:
        return "HEIC photos need the 'heic' extra: pip install '.[heic]' in midrib's folder"
    return "it is not an image, or it is damaged"
