"""What each pixel of a labelled photo belongs to."""

from functools import cache

import cv2
import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.io.labels.photo import LabelledPhoto

# Values of an owner map. Leaf number i has FIRST_LEAF + i.
BACKGROUND, IGNORED, UNLABELLED, FIRST_LEAF = range(4)
MIN_VISIBLE_SHARE = 0.12  # a leaf that shows less is neither to be found nor to be missed
MIN_GREEN_EXCESS = 0.035  # (2G - R - B) / (R + G + B) of anything that may be foliage


@cache
def owners_of(photo: LabelledPhoto) -> Array:
    """Where labels overlap, the smaller leaf wins."""
    dtype = np.uint8 if FIRST_LEAF + len(photo.leaves) <= 256 else np.uint16
    owners = np.full(photo.size[::-1], BACKGROUND, dtype)
    if not photo.complete:
        owners[_may_be_foliage(photo.pixels())] = UNLABELLED
    regions = [(IGNORED, segmentation) for segmentation in photo.ignored]
    for index, leaf in sorted(enumerate(photo.leaves), key=lambda pair: -pair[1].area_px):
        glimpse = leaf.area_px < MIN_VISIBLE_SHARE * (leaf.whole_area_px or 0)
        regions.append((IGNORED if glimpse else FIRST_LEAF + index, leaf.segmentation))
    for owner, segmentation in regions:
        mask = photo.mask(segmentation)
        owners[mask.slices][mask.pixels] = owner
    return owners


def _may_be_foliage(photo: Rgb) -> Array:
    red, green, blue = cv2.blur(photo, (5, 5)).astype(np.float32).transpose(2, 0, 1)
    return np.asarray(2 * green - red - blue > MIN_GREEN_EXCESS * (red + green + blue))
