"""The faults of a short-range stereo camera, sized after the RealSense D405."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from midrib.rendering import noise
from midrib.rendering.scene import Scene

BASELINE_MM = 18.0
DISPARITY_NOISE_PX = 0.08  # root mean square: 0.9 mm at 0.3 m and 640x480
NOISE_GRAIN_PX = 2.5  # neighbours share a matching window, so they err together
FATTENING_PX = 1  # by which near things grow, before their edges are smeared
HOLE_LEVEL = 1.65  # standard deviations of a smooth field, which a twentieth of it exceeds
SHOT_NOISE, READ_NOISE = 0.04, 2.0  # variance for each 8-bit level, and in the dark


def sensed(scene: Scene, rng: Generator) -> Scene:
    """One frame of a still scene. Missing depth is 0."""
    shape, product = scene.depth_mm.shape, scene.camera.fx * BASELINE_MM
    disparity = (product / scene.depth_mm).astype(np.float32)
    # Left of a near thing lies a strip that the right-hand imager can't see.
    lands = np.arange(shape[1]) - disparity
    unseen = lands > np.minimum.accumulate(lands[:, ::-1], axis=1)[:, ::-1] + 0.5
    fattened = cv2.dilate(disparity, np.ones((2 * FATTENING_PX + 1,) * 2))
    is_edge = fattened - disparity > 0.5
    disparity = noise.blur(np.where(is_edge, fattened, disparity), 1.0)
    disparity += DISPARITY_NOISE_PX * noise.blobs(rng, shape, NOISE_GRAIN_PX)
    missing = unseen | (noise.blobs(rng, shape, 6) > HOLE_LEVEL)
    spread = np.sqrt(SHOT_NOISE * scene.image + READ_NOISE)
    image = np.rint(rng.normal(scene.image, spread)).clip(0, 255).astype(np.uint8)
    return replace(scene, image=image, depth_mm=np.where(missing, 0, product / disparity))
