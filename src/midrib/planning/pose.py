"""A cut in space."""

import numpy as np

from midrib.core.arrays import Array
from midrib.core.camera import Camera, Vector
from midrib.core.cut import Pose
from midrib.core.veins import Midrib
from midrib.geometry.curves import unit
from midrib.geometry.projection import to_robot
from midrib.geometry.surface import Surface

SPAN_OF_BLADE = 0.6  # the part of it over which the leaf's slope is taken


def pose_on(surface: Surface, chord: Array, blade: Array) -> Pose:
    """The blade lies in the leaf, square to the midrib. Both arguments are in pixels."""
    inner = chord[1] + SPAN_OF_BLADE * (blade - chord[1])
    before, point, after, one, other = surface.lift(np.vstack([chord, inner]))
    to_tip = unit(after - before)
    normal = unit(np.cross(one - other, to_tip))
    return Pose(*map(_vector, (point, np.cross(to_tip, normal), normal, to_tip)))


def for_robot(pose: Pose, camera: Camera) -> Pose:
    directions = np.array([pose.blade_direction, pose.leaf_normal, pose.tip_direction])
    point, turned = to_robot(camera, np.array(pose.point_mm)), to_robot(camera, directions, False)
    return Pose(_vector(point), *map(_vector, turned), frame=camera.robot_frame)


def pitch_deg(surface: Surface, midrib: Midrib) -> float:
    """How far the tip rises above the base, towards the camera, from a plane square to its axis."""
    base, tip = surface.lift(midrib.points[[0, -1]])
    return float(np.degrees(np.arcsin(unit(base - tip)[2])))


def _vector(array: Array) -> Vector:
    return float(array[0]), float(array[1]), float(array[2])
