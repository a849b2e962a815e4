"""Renders one scene from a seed."""

from collections.abc import Callable
from functools import partial

import numpy as np

from midrib.core.errors import MidribError
from midrib.rendering import canopy, growth, tray
from midrib.rendering.canvas import Canvas
from midrib.rendering.kinds import SceneKind
from midrib.rendering.materials import Materials
from midrib.rendering.scene import Scene

MIN_SIDE_PX, MAX_SIDE_PX = 128, 4096


# What builds each kind, and the camera's height above the ground in millimetres.
BUILDERS: dict[SceneKind, tuple[Callable[..., Canvas], float]] = {
    SceneKind.TRAY: (tray.plug_tray, 350.0),
    SceneKind.SEEDLINGS: (tray.loose_seedlings, 300.0),
    SceneKind.CANOPY: (canopy.cucumber_canopy, 2000.0),
    SceneKind.BROADLEAF: (canopy.broadleaf_canopy, 1000.0),
    SceneKind.ROSETTES: (tray.rosettes, 300.0),
    SceneKind.TRIMMED: (partial(tray.plug_tray, trimmed_share=1), 350.0),
    SceneKind.PITCHED: (tray.pitched_tray, 300.0),
    SceneKind.GROWTH: (growth.bench, 500.0),
}


def render_scene(
    kind: SceneKind,
    seed: int,
    width: int = 640,
    height: int = 480,
    materials: Materials | None = None,
    **details: float,
) -> Scene:
    """The same arguments always give the same scene. `details` are its builder's, such as `day`."""
    check_size(width, height)
    rng = np.random.default_rng([list(SceneKind).index(kind), seed])
    build, distance_mm = BUILDERS[kind]
    canvas = build(rng, (height, width), materials or Materials(), **details)
    return canvas.finish(rng, distance_mm)


def check_size(width: int, height: int) -> None:
    if not (min(width, height) >= MIN_SIDE_PX and max(width, height) <= MAX_SIDE_PX):
        raise MidribError(
            f"A scene's sides must be {MIN_SIDE_PX} to {MAX_SIDE_PX} pixels, not {width}x{height}."
        )
