"""A ready vein mask, as numbers or as colours."""

import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.core.errors import UnreadablePhoto
from midrib.core.veins import VeinClass

MIN_COLOUR_LEAD = 64  # 8-bit levels by which a vein's channel exceeds the other two
MAX_BLACK_LEVEL = 32
MIN_BLACK_SHARE = 0.5


def vein_classes(pixels: Rgb) -> Array:
    """1 or red is a main vein, and 2 or green a branch, as in LabelMe's palette."""
    red, green, blue = pixels.astype(np.int16).transpose(2, 0, 1)
    if ((red == green) & (green == blue)).all():
        classes = np.where(red < len(VeinClass), red, 0)
    else:
        is_main = red - np.maximum(green, blue) > MIN_COLOUR_LEAD
        is_branch = green - np.maximum(red, blue) > MIN_COLOUR_LEAD
        classes = is_main * VeinClass.MAIN + is_branch * VeinClass.BRANCH
    black = pixels.max(2) <= MAX_BLACK_LEVEL
    if black.mean() < MIN_BLACK_SHARE or not (classes.any() or black.all()):
        raise UnreadablePhoto(
            "it is no vein mask, which is black with main veins of value 1 or red, "
            "and branches of value 2 or green"
        )
    return classes.astype(np.uint8)
