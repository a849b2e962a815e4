"""The pumpkin paper's Table 5 on rendered RGB-D, through a calibration by `midrib calibrate`."""

import json
import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import midrib
from midrib.calibration.board import Board
from midrib.cli.main import app
from midrib.core.arrays import arc_of
from midrib.core.camera import Camera
from midrib.geometry import affine, projection
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene
from midrib.rendering.sensor import sensed

SEEDS, FRAMES, SIZE = range(7000, 7010), 30, (640, 480)
PITCH_DEG = 20, 46
TOUCH_NOISE_MM, CLICK_NOISE_PX, DEPTH_NOISE_MM = 0.2, 0.3, 0.5
# The camera looks down from 420 mm above the robot's base, a little askew.
TURN = cv2.Rodrigues(np.array([3.0, 0.6, 0.1]))[0]
SHIFT_MM = np.array([250.0, -40, 420])


def board_photo(
    camera: Camera, board: Board, turn: np.ndarray, centre_mm: np.ndarray
) -> np.ndarray:
    """Drawn three times as fine, and averaged down."""
    square_px, rotation = 60, cv2.Rodrigues(np.asarray(turn, float))[0]
    picture = board.picture(square_px)
    middle = (np.array(picture.shape[::-1]) - 1) / 2
    to_mm = affine.scale(*[board.square_mm / square_px] * 2) @ affine.shift(*-middle)
    view = projection.matrix_of(camera) @ np.c_[rotation[:, :2], centre_mm] @ to_mm
    finer = affine.shift(1, 1) @ affine.scale(3, 3)
    fine = cv2.warpPerspective(
        picture, finer @ view, np.multiply(SIZE, 3).tolist(), borderValue=170
    )
    return cv2.GaussianBlur(cv2.resize(fine, SIZE, interpolation=cv2.INTER_AREA), (0, 0), 0.6)


def calibrate(camera: Camera, folder: Path) -> Path:
    rng, board, file = np.random.default_rng(0), Board((9, 6), 25), folder / "camera.json"
    for number in range(15):
        centre = rng.uniform((-90, -70, 240), (90, 70, 330))
        photo = board_photo(camera, board, rng.uniform(-0.5, 0.5, 3), centre)
        noisy = rng.normal(0.8 * photo + 20, 2).clip(0, 255).astype(np.uint8)
        Image.fromarray(noisy).save(folder / f"{number}.png")
    seen = rng.uniform((-130, -100, 230), (130, 100, 300), (12, 3))
    pixels = rng.normal(projection.project(camera, seen), CLICK_NOISE_PX)
    touched = rng.normal(seen @ TURN.T + SHIFT_MM, TOUCH_NOISE_MM)
    rows = np.c_[pixels, rng.normal(seen[:, 2], DEPTH_NOISE_MM), touched]
    header = "x_px,y_px,depth_mm,robot_x_mm,robot_y_mm,robot_z_mm"
    np.savetxt(folder / "pairs.csv", rows, "%.2f", ",", header=header, comments="")
    for words in (
        ["camera", folder, "--out", file, "--depth-unit-mm", camera.depth_unit_mm],
        ["robot", folder / "pairs.csv", "--camera", file],
    ):
        app(["calibrate", *map(str, words)], standalone_mode=False)
    return file


def figures(seeds: range, frames: int, folder: Path) -> dict[str, float]:
    file, lengths, errors, judged = None, defaultdict(list), defaultdict(list), 0
    for seed in seeds:
        scene, rng = render_scene(SceneKind.PITCHED, seed), np.random.default_rng(seed)
        file, truths = file or calibrate(scene.camera, folder), []
        for leaf in (leaf for leaf in scene.leaves if leaf.kind == "cotyledon" and leaf.is_whole):
            line = projection.rays(scene.camera, leaf.midrib.points) * leaf.midrib_depth_mm[:, None]
            arc = arc_of(line)
            pitch = np.degrees(
                np.arcsin((line[0] - line[-1])[2] / np.linalg.norm(line[0] - line[-1]))
            )
            middle = np.array([np.interp(arc[-1] / 2, arc, axis) for axis in line.T])
            if PITCH_DEG[0] <= pitch <= PITCH_DEG[1]:
                truths.append((leaf.visible, arc[-1], pitch, TURN @ middle + SHIFT_MM))
        judged += frames * len(truths)
        for noisy in (sensed(scene, rng) for _ in range(frames)):
            plan = midrib.plan_cuts(noisy.image, depth=noisy.depth, camera=file)
            for found in (leaf for leaf in plan.leaves if leaf.cut):
                for number, (mask, length_mm, pitch, point) in enumerate(truths):
                    if mask.contains(np.array([found.cut.point]))[0]:
                        lengths[seed, number].append(found.length_mm)
                        errors["true_length_mm"].append(length_mm)
                        errors["length_pct"].append(100 * (found.length_mm / length_mm - 1))
                        errors["pitch_deg"].append(abs(found.pitch_deg - pitch))
                        errors["point_mm"].append(np.linalg.norm(found.cut.robot.point_mm - point))
    spreads = [np.std(own, ddof=1) for own in lengths.values() if len(own) > frames / 2 > 1]
    found = {
        "leaves": judged / frames,
        "cut_pct": 100 * len(errors["point_mm"]) / judged,
        "true_length_mm": np.mean(errors["true_length_mm"]),
        "length_error_pct": np.mean(np.abs(errors["length_pct"])),
        "length_bias_pct": np.mean(errors["length_pct"]),
        "length_deviation_mm": np.mean(spreads) if spreads else np.nan,
        "pitch_error_deg": np.mean(errors["pitch_deg"]),
        "point_error_mm": np.mean(errors["point_mm"]),
        "point_within_1.5_mm_pct": 100 * np.mean(np.less(errors["point_mm"], 1.5)),
        "worst_point_error_mm": np.max(errors["point_mm"]),
    }
    return {name: round(float(value), 2) for name, value in found.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(figures(SEEDS, FRAMES, Path(scratch))))
