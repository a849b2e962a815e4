"""Gives a frame its depth, camera or scale, having checked that they belong to it."""

import math
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from midrib.core.arrays import Array
from midrib.core.camera import Camera
from midrib.core.errors import MidribError, UnreadablePhoto
from midrib.core.frame import Frame
from midrib.geometry import affine
from midrib.io.camera import read_camera
from midrib.io.photos import Encoded

DepthLike = str | os.PathLike[str] | Array | Encoded
CameraLike = str | os.PathLike[str] | Camera

DEPTH_SUFFIXES = ".png", ".tif", ".tiff"
MAX_CENTRE_OFFSET = 0.2  # of a side: further from the middle, the intrinsics are another size's


def gauged(
    frame: Frame,
    depth: DepthLike | None = None,
    camera: CameraLike | None = None,
    mm_per_px: float | None = None,
) -> Frame:
    if camera is not None:
        camera = camera if isinstance(camera, Camera) else read_camera(Path(camera))
        _check_fit(camera, frame.size)
        frame = replace(frame, camera=camera)
    if depth is not None:
        check_unit(frame.camera)
        frame = replace(frame, depth=_read(depth, frame.size))
    if mm_per_px is not None:
        check_scale(mm_per_px)
        frame = replace(frame, to_mm=affine.scale(mm_per_px, mm_per_px))
    return frame


def check_unit(camera: Camera | None) -> None:
    if not camera or not camera.depth_unit_mm:
        raise MidribError(
            "Depth needs a camera file with fx, fy, cx, cy and depth_unit_mm. "
            "The unit differs between cameras, so it is never guessed."
        )


def check_scale(mm_per_px: float) -> None:
    if not 0 < mm_per_px < math.inf:
        raise MidribError(f"A scale in millimetres must be above 0, not {mm_per_px}.")


def _check_fit(camera: Camera, size: tuple[int, int]) -> None:
    photo = "the photo is {}x{}".format(*size)
    if camera.width and (camera.width, camera.height) != size:
        raise UnreadablePhoto(f"{photo}, but the camera file is for {camera.width}x{camera.height}")
    offset = np.abs(np.divide((camera.cx, camera.cy), size) - 0.5).max()
    if not camera.width and offset > MAX_CENTRE_OFFSET:
        raise UnreadablePhoto(
            f"{photo}, but the camera's centre is at ({camera.cx:.0f}, {camera.cy:.0f}). "
            "If the intrinsics are for this size, add width and height to the camera file"
        )


def _read(depth: DepthLike, size: tuple[int, int]) -> Array:
    if isinstance(depth, np.ndarray):
        _check_size(depth.shape[1::-1], size)
    else:
        try:
            with Image.open(depth.open() if isinstance(depth, Encoded) else depth) as image:
                _check_size(image.size, size)
                depth = np.asarray(image)
        except (OSError, SyntaxError, Image.DecompressionBombError) as error:
            cause = getattr(error, "strerror", None) or "it is not an image, or it is damaged"
            raise UnreadablePhoto(f"Can't read the depth map {depth}: {cause}") from error
    if depth.ndim != 2 or depth.dtype.itemsize == 1:
        raise UnreadablePhoto("a depth map has one channel of 16 bits or more; this is a picture")
    return depth


def _check_size(own: tuple[int, ...], size: tuple[int, int]) -> None:
    if own != size:
        raise UnreadablePhoto(
            f"the depth map is {'x'.join(map(str, own))} and the photo {size[0]}x{size[1]}. "
            "Depth needs alignment to the photo: align it in the camera's software"
        )
