"""Between pixels, the camera's frame and the robot's."""

import cv2
import numpy as np

from midrib.core.arrays import Array, Points
from midrib.core.camera import Camera, Plane

MAX_ROUNDS, CLOSE_ENOUGH_PX = 100, 1e-3


def matrix_of(camera: Camera) -> Array:
    return np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]], float)


def rays(camera: Camera, pixels: Points) -> Array:
    """(count, 3): where each pixel's line of sight is at z = 1."""
    focal, ideal = np.array([camera.fx, camera.fy]), np.ones((len(pixels), 3))
    ideal[:, :2] = (pixels - (camera.cx, camera.cy)) / focal
    for _ in range(MAX_ROUNDS * any(camera.distortion)):
        errors = pixels - project(camera, ideal)
        ideal[:, :2] += errors / focal
        if np.abs(errors).max() < CLOSE_ENOUGH_PX:
            break
    return ideal


def project(camera: Camera, points: Array) -> Points:
    still, lens = np.zeros(3), np.array(camera.distortion, float)
    return cv2.projectPoints(points, still, still, matrix_of(camera), lens)[0].reshape(-1, 2)


def onto(plane: Plane, camera: Camera, pixels: Points) -> Array:
    sight = rays(camera, pixels)
    return sight * (np.dot(plane.point_mm, plane.normal) / (sight @ plane.normal))[:, None]


def to_robot(camera: Camera, vectors: Array, are_points: bool = True) -> Array:
    """Directions are turned, and points are shifted too."""
    matrix = np.array(camera.camera_to_robot)
    return vectors @ matrix[:3, :3].T + are_points * matrix[:3, 3]
