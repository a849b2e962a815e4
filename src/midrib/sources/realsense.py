"""RealSense cameras and their recordings, with depth aligned to colour."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from midrib.core.camera import Camera
from midrib.core.errors import MidribError
from midrib.core.extras import needs
from midrib.core.frame import Frame
from midrib.sources.video import TIMEOUT_MS, Feed

RECORDING_SUFFIXES = {".bag", ".db3"}
LIVE_MODE = 640, 480


def realsense_feed(source: Path | str) -> Feed:
    """Of a recording, or of a camera by its serial number. An empty one means any camera."""
    needs("realsense", "pyrealsense2")
    import pyrealsense2 as rs

    config, pipeline = rs.config(), rs.pipeline()
    if isinstance(source, Path):
        config.enable_device_from_file(str(source), False)
    else:
        config.enable_device(source)
        config.enable_stream(rs.stream.depth, *LIVE_MODE)
        config.enable_stream(rs.stream.color, *LIVE_MODE, rs.format.rgb8)
    try:
        device = pipeline.start(config).get_device()
    except RuntimeError as error:
        raise MidribError(str(error)) from error
    try:
        if isinstance(source, Path):
            device.as_playback().set_real_time(False)
        unit_mm = round(1000 * device.first_depth_sensor().get_depth_scale(), 6)
        decode = partial(_aligned, rs, rs.align(rs.stream.color), unit_mm)
        patience_ms = 1000 if isinstance(source, Path) else TIMEOUT_MS
        while (arrival := pipeline.try_wait_for_frames(patience_ms))[0]:
            if (frames := arrival[1]).get_depth_frame() and frames.get_color_frame():
                yield frames.get_timestamp() / 1000, partial(decode, frames)
    except RuntimeError as error:
        raise MidribError(str(error)) from error
    finally:
        pipeline.stop()


def _aligned(rs: Any, aligner: Any, unit_mm: float, frames: Any) -> Frame:
    aligned = aligner.process(frames)
    colour, depth = aligned.get_color_frame(), np.array(aligned.get_depth_frame().get_data())
    orders = {rs.format.rgb8: 1, rs.format.bgr8: -1}
    if (layout := colour.profile.format()) not in orders:
        raise MidribError(f"its colour is {layout.name}, and rgb8 or bgr8 is needed")
    lens = colour.profile.as_video_stream_profile().intrinsics
    # The SDK's three Brown-Conrady models differ from OpenCV's by far less than a pixel.
    if any(lens.coeffs) and "brown_conrady" not in lens.model.name:
        raise MidribError(f"its lens model, {lens.model.name}, is not supported")
    centre, size = (lens.ppx, lens.ppy), (lens.width, lens.height)
    camera = Camera(lens.fx, lens.fy, *centre, unit_mm, tuple(lens.coeffs), *size)
    pixels = np.asarray(colour.get_data())[..., :: orders[layout]].copy()
    return Frame(pixels, depth=depth, camera=camera)
