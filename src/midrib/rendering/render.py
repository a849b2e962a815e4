"""Renders one scene from a seed."""

import numpy as np

from midrib.core.errors import MidribError
from midrib.rendering import canopy, tray
from midrib.rendering.kinds import SceneKind
from midrib.rendering.materials import Materials
from midrib.rendering.scene import Scene

MIN_SIDE_PX, MAX_SIDE_PX = 128, 4096


# What builds each kind, and the camera's height above the ground in millimetres.
BUILDERS = {
    SceneKind.TRAY: (tray.plug_tray, 350.0),
    SceneKind.SEEDLINGS: (tray.loose_seedlings, 300.0),
    SceneKind.CANOPY: (canopy.cucumber_canopy, 2000.0),
    SceneKind.BROADLEAF: (canopy.broadleaf_canopy, 1000.0),
    SceneKind.ROSETTES: (tray.rosettes, 300.0),
}


def render_scene(
    kind: SceneKind,
    seed: int,
    width: int = 640,
    height: int = 480,
    materials: Materials | None = None,
) -> Scene:
    """The same arguments always give the same scene."""
    check_size(width, height)
    rng = np.random.default_rng([list(SceneKind).index(kind), seed])
    build, distance_mm = BUILDERS[kind]
    return build(rng, (height, width), materials or Materials()).finish(rng, distance_mm)


def check_size(width: int, height: int) -> None:
    if not (min(width, height) >= MIN_SIDE_PX and max(width, height) <= MAX_SIDE_PX):
        raise MidribError(
            f"A scene's sides must be {MIN_SIDE_PX} to {MAX_SIDE_PX} pixels, not {width}x{height}."
        )
