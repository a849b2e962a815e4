"""What the user has said about the camera and the scene."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from midrib.calibration.marker import is_tilted, marker_scale
from midrib.core.camera import Camera
from midrib.core.errors import MidribError, UnreadablePhoto
from midrib.core.frame import Frame
from midrib.io.coco import Record
from midrib.io.depth import check_scale, check_unit, gauged
from midrib.io.photos import read_frame
from midrib.phenotyping.regions import Layout
from midrib.sources.shot import Shot

# What a camera file adds to the intrinsics that a device reports.
CALIBRATED = "plane", "camera_to_robot", "robot_frame", "keep_offset"


@dataclass(frozen=True)
class Setup:
    camera: Camera | None = None
    mm_per_px: float | None = None
    marker_mm: float | None = None
    layout: Layout | None = None

    def __post_init__(self) -> None:
        scales = [scale for scale in (self.mm_per_px, self.marker_mm) if scale is not None]
        for scale in scales:
            check_scale(scale)
        if len(scales) + bool(self.camera) > 1:
            raise MidribError("Give only one of --camera, --mm-per-px and --marker-mm.")

    @property
    def measures_without_depth(self) -> bool:
        return bool(self.mm_per_px or self.marker_mm or (self.camera and self.camera.plane))

    def check_depth(self, is_given: bool) -> None:
        if is_given:
            check_unit(self.camera)

    def settings(self) -> Record:
        with np.printoptions(threshold=2**31):
            known = {"camera": self.camera, "regions": self.layout}
            hashes = {name: own and _digest(ascii(own)) for name, own in known.items()}
        scales = {"mm_per_px": self.mm_per_px, "marker_mm": self.marker_mm}
        return {name: value for name, value in (hashes | scales).items() if value}

    def frame(self, shot: Shot) -> tuple[Frame, list[str]]:
        """With its depth, camera or scale; and warnings about those."""
        if isinstance(shot.photo, UnreadablePhoto):
            raise shot.photo
        frame, camera = read_frame(shot.photo), self.camera
        if camera and frame.camera:
            camera = replace(frame.camera, **{name: getattr(camera, name) for name in CALIBRATED})
        frame = gauged(frame, shot.depth, camera, self.mm_per_px)
        if not self.marker_mm:
            return frame, []
        if (to_mm := marker_scale(frame.pixels, self.marker_mm)) is None:
            return frame, ["no_marker"]
        return replace(frame, to_mm=to_mm), ["marker_tilted"] * is_tilted(to_mm)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
