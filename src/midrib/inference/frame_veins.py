"""Runs a vein model that sees whole frames, as in the pumpkin paper."""

import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.core.frame import Frame
from midrib.core.veins import VeinClass
from midrib.geometry import affine
from midrib.geometry.windows import frame_to_crop
from midrib.inference.session import Session


def frame_classes(session: Session, frame: Frame, side_px: int) -> Array:
    """A `VeinClass` for each pixel of the photo."""
    view = frame_to_crop(frame.size, side_px)
    (chances,), *_ = session(crops=frame_crop(frame.pixels, view, side_px)[None])
    main, branch = (
        affine.warp((chances[kind] * 255).astype(np.uint8), affine.inverse(view), frame.size)
        for kind in (VeinClass.MAIN, VeinClass.BRANCH)
    )
    likelier = np.where(main >= branch, np.uint8(VeinClass.MAIN), np.uint8(VeinClass.BRANCH))
    return likelier * (np.maximum(main, branch) > 255 - main - np.minimum(branch, 255 - main))


def frame_crop(pixels: Rgb, view: Array, side_px: int) -> Array:
    """RGB, and where the photo lies."""
    covered = np.dstack([pixels, np.full(pixels.shape[:2], 255, np.uint8)])
    return affine.warp_smoothly(covered, view, (side_px, side_px))
