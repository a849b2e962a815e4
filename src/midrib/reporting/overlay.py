"""A photo to draw results on."""

import colorsys

import cv2
import numpy as np

from midrib.core.arrays import Array, Points, Rgb
from midrib.core.frame import Frame
from midrib.core.mask import Mask
from midrib.geometry import affine

Colour = tuple[int, int, int]

LONG_SIDE_PX = (960, 1920)  # small photos are enlarged so that the labels can be read
SUBPIXEL_BITS = 3
FONT = cv2.FONT_HERSHEY_SIMPLEX
WHITE, BLACK = (255, 255, 255), (0, 0, 0)


def distinct_colour(number: int) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(number * 0.618 % 1, 0.75, 255)
    return int(red), int(green), int(blue)


class Overlay:
    """All coordinates are the photo's, whatever the size of the picture."""

    def __init__(self, frame: Frame) -> None:
        zoom = float(np.clip(max(frame.size), *LONG_SIDE_PX)) / max(frame.size)
        self._size = max(1, round(frame.size[0] * zoom)), max(1, round(frame.size[1] * zoom))
        self.pixels: Rgb = affine.resize(frame.pixels, self._size)
        self._view = affine.between(frame.size, self._size)
        self._pen = max(self._size) / LONG_SIDE_PX[0]

    def region(self, mask: Mask, colour: Colour, opacity: float, outlined: bool = True) -> None:
        left, top, width, height = affine.covered(self._view, mask.box, self._size)
        cover = affine.warp_mask(mask, affine.shift(-left, -top) @ self._view, (width, height))
        under = self.pixels[top : top + height, left : left + width]
        if opacity:
            paint, share = cv2.add(np.zeros_like(under), (*colour, 0)), cover * opacity
            under[:] = cv2.blendLinear(paint, under, share, 1 - share)
        if outlined:
            solid = (cover > 0.5).view(np.uint8)
            contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
            cv2.drawContours(under, contours, -1, colour, round(self._pen), cv2.LINE_AA)

    def line(self, points: Points, colour: Colour, width: float = 1.5) -> None:
        thickness = round(width * self._pen)
        path = [self._fine(points)]
        cv2.polylines(self.pixels, path, False, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def dot(self, point: Array, colour: Colour) -> None:
        for shade, radius in ((BLACK, 4.5), (colour, 3.5)):
            size = round(radius * self._pen * 2**SUBPIXEL_BITS)
            centre = self._fine(point).tolist()
            cv2.circle(self.pixels, centre, size, shade, -1, cv2.LINE_AA, SUBPIXEL_BITS)

    def label(self, point: Array, text: str, subject: Mask | None, colour: Colour = WHITE) -> None:
        """Text on a dark plate, sized to its subject and centred as far as the picture allows."""
        room_px = max(subject.box[2:]) * affine.magnification(self._view) if subject else np.inf
        scale = float(np.clip(room_px / 200, 0.27, 0.42 * self._pen))
        (width, height), _ = cv2.getTextSize(text, FONT, scale, 1)
        corner = affine.apply(self._view, point) - (width / 2, height / 2)
        x, y = (
            np.minimum(corner, np.subtract(self._size, (width + 2, height + 4))).clip(2).astype(int)
        )
        self.pixels[y - 2 : y + height + 4, x - 2 : x + width + 2] //= 3
        cv2.putText(self.pixels, text, (x, y + height), FONT, scale, colour, 1, cv2.LINE_AA)

    def _fine(self, points: Points) -> Array:
        return np.rint(affine.apply(self._view, points) * 2**SUBPIXEL_BITS).astype(np.int32)
