import json

import numpy as np
import pytest
import rgbd as rig
from helpers import run
from PIL import Image

from midrib.calibration.board import Board
from midrib.core.camera import Camera
from midrib.geometry import projection
from midrib.io.camera import read_camera, write_camera

CAMERA = Camera(432, 432, 319.5, 239.5, 0.1)
POINTS = np.random.default_rng(0).uniform((-100, -80, 230), (100, 80, 300), (8, 3))
HEADER = "camera_x_mm,camera_y_mm,camera_z_mm,robot_x_mm,robot_y_mm,robot_z_mm"


@pytest.fixture
def file(tmp_path):
    write_camera(tmp_path / "camera.json", CAMERA, {}, None)
    return tmp_path / "camera.json"


def table(path, header, values):
    np.savetxt(path, values, "%.3f", ",", header=header, comments="")
    return path


def photograph(path, board, turn, centre=(0, 0, 300)):
    Image.fromarray(rig.board_photo(CAMERA, board, turn, np.array(centre))).save(path)
    return path


def test_rendered_cuts_land_within_a_millimetre_and_a_half_through_a_calibration(tmp_path):
    found = rig.figures(range(2), 3, tmp_path)
    assert found["length_error_pct"] < 4
    assert found["point_error_mm"] < 1.5
    assert read_camera(tmp_path / "camera.json").fx == pytest.approx(432, rel=0.005)
    assert set(json.loads((tmp_path / "camera.json").read_text())["residuals"]) == {
        "camera",
        "robot",
    }


@pytest.mark.parametrize(("tilt", "code"), [(0.45, 0), (0, 2)])
def test_chessboards_give_the_focal_length_only_if_tilted(tmp_path, tilt, code):
    for n in range(6):
        way = np.array([np.cos(n), np.sin(n), 0])
        photograph(
            tmp_path / f"{n}.png", Board((9, 6), 25, True), tilt * way, way * 55 + (0, 0, 310)
        )
    result = run("calibrate", "camera", tmp_path, "--chessboard", "--out", tmp_path / "c.json")
    assert result.exit_code == code
    assert "Tilt" in result.output or read_camera(tmp_path / "c.json").fx == pytest.approx(
        432, rel=0.01
    )


def test_the_printed_board_is_of_true_size_and_is_found(tmp_path):
    for name in ("board.png", "board.pdf"):
        assert run("calibrate", "board", "--out", tmp_path / name).exit_code == 0
    image = Image.open(tmp_path / "board.png")
    assert image.width / image.info["dpi"][0] * 25.4 == pytest.approx(250, abs=0.1)
    assert b"/MediaBox [ 0 0 708.66" in (tmp_path / "board.pdf").read_bytes()
    assert len(Board((9, 6), 25).find(np.asarray(image.convert("RGB").reduce(3))).in_photo) == 40
    assert "exists" in run("calibrate", "board", "--out", tmp_path / "board.png").output


def test_a_board_gives_the_plane_and_the_corners_that_a_robot_touches(tmp_path, file):
    photo = photograph(tmp_path / "board.png", Board((9, 6), 25), (0, 0, 0))
    assert run("calibrate", "plane", photo, "--camera", file, "--height-mm", 40).exit_code == 0
    corners = np.array([[1, 1], [8, 1], [1, 5], [8, 5], [4, 2]])
    seen = np.c_[(corners - (4.5, 3)) * 25, np.full(5, 300)]
    header = "corner_column,corner_row,robot_x_mm,robot_y_mm,robot_z_mm"
    pairs = table(tmp_path / "p.csv", header, np.c_[corners, seen @ rig.TURN.T + rig.SHIFT_MM])
    assert run("calibrate", "robot", pairs, "--camera", file, "--photo", photo).exit_code == 0
    camera = read_camera(file)
    assert camera.plane.point_mm[2] == pytest.approx(260, abs=1)
    assert projection.to_robot(camera, POINTS) == pytest.approx(
        POINTS @ rig.TURN.T + rig.SHIFT_MM, abs=1
    )


@pytest.mark.parametrize(
    ("seen", "touched", "cause"),
    [
        (POINTS[:3], POINTS[:3], "At least 4"),
        (POINTS * (1, 0, 0), POINTS * (1, 0, 0), "one line"),
        (POINTS, POINTS / 1000, "millimetres"),
        (POINTS, POINTS * (1, 1, -1), "left-handed"),
        (POINTS, POINTS + 9 * (np.arange(8) == 5)[:, None], "pair 6"),
    ],
)
def test_degenerate_pairs_are_refused_and_the_file_is_kept(tmp_path, file, seen, touched, cause):
    pairs = table(tmp_path / "p.csv", HEADER, np.c_[seen, touched])
    result = run("calibrate", "robot", pairs, "--camera", file)
    assert (result.exit_code, read_camera(file)) == (2, CAMERA)
    assert cause in result.stderr


def test_cuts_that_keep_too_little_give_a_positive_offset(tmp_path, file):
    (tmp_path / "cuts.csv").write_text(
        "Trial 3\n\nKeep;Kept (mm);Removed (mm)\n" + "0,5;22,5;27,5\n" * 5
    )
    assert run("calibrate", "keep", tmp_path / "cuts.csv", "--camera", file).exit_code == 0
    assert read_camera(file).keep_offset == 0.05
