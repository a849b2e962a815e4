"""The rendered frames that everything is timed on."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

import midrib
from midrib.geometry.affine import resize
from midrib.io.camera import write_camera
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene
from midrib.rendering.scene import Scene
from midrib.rendering.sensor import sensed

SEEDS, LEAVES, COTYLEDONS, LARGE = range(5000, 5012), 50, 18, (4000, 3000)
LOOKING_DOWN = (1, 0, 0, 0), (0, -1, 0, 0), (0, 0, -1, 400), (0, 0, 0, 1)


def canopies() -> tuple[np.ndarray, np.ndarray]:
    """About 50 leaves at 640x480, and six times as many at 12 MP."""
    scenes = (render_scene(SceneKind.BROADLEAF, seed).image for seed in SEEDS)
    small = min(scenes, key=lambda p: abs(len(midrib.find_leaves(p, model="fast")) - LEAVES))
    return small, resize(np.tile(small, (3, 3, 1))[:1200, :1600], LARGE)


def tray() -> Scene:
    """About 18 whole cotyledons, among others, with a depth camera's noise."""

    def misfit(scene: Scene) -> int:
        return abs(sum(f.is_whole and f.kind == "cotyledon" for f in scene.leaves) - COTYLEDONS)

    best = min((render_scene(SceneKind.TRAY, seed) for seed in SEEDS), key=misfit)
    return sensed(best, np.random.default_rng(0))


def save_photos(photo: np.ndarray, count: int, folder: Path) -> Path:
    """Each is shifted by one more pixel."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        Image.fromarray(np.roll(photo, number, 1)).save(folder / f"{number}.jpg", quality=92)
    return folder


def save_rgbd(scene: Scene, folder: Path) -> tuple[Path, Path, Path]:
    """The photo, its depth, and a camera file with a robot calibration."""
    photo, depth, camera = folder / "photos/0.jpg", folder / "depth/0.png", folder / "camera.json"
    save_photos(scene.image, 1, photo.parent)
    depth.parent.mkdir(exist_ok=True)
    Image.fromarray(scene.depth).save(depth, compress_level=1)
    calibrated = replace(scene.camera, camera_to_robot=LOOKING_DOWN, robot_frame="base")
    write_camera(camera, calibrated, {}, None)
    return photo, depth, camera
