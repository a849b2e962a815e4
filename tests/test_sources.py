import json
import os
import shutil
import subprocess
import threading
import time

import cv2
import numpy as np
import pytest
from helpers import MIDRIB, rows, run, started, until
from PIL import Image

from midrib.core.frame import Frame
from midrib.geometry import projection
from midrib.sources.live import LiveCamera, camera_at, public_name
from midrib.sources.recordings import recorded
from midrib.sources.watch import Inbox

FAST = "--model", "fast", "--no-overlays"


def write_video(path, photo, codec, count=20):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*codec), 10, (320, 240))
    for _ in range(count):
        writer.write(cv2.resize(cv2.imread(str(photo)), (320, 240)))
    writer.release()
    return path


def test_a_video_is_sampled_by_its_own_clock(tmp_path, canopy_photo):
    video = write_video(tmp_path / "a.avi", canopy_photo, "MJPG")
    (tmp_path / "b.mp4").write_text("no video")
    result = run("leaves", video, tmp_path / "b.mp4", "--every", 0.01, "--out", tmp_path, *FAST)
    found = {row["file_name"]: row["status"] for row in rows(tmp_path / "images.csv")}
    assert found == {f"a.avi/{n:06}.jpg": "ok" for n in (0, 6, 12, 18)} | {"b.mp4": "unreadable"}
    assert result.exit_code == 1


def test_a_watched_folder_waits_for_a_half_written_photo(tmp_path, canopy_photo):
    (inbox := tmp_path / "in").mkdir()
    content, table = canopy_photo.read_bytes(), tmp_path / "images.csv"
    (inbox / "slow.jpg").write_bytes(content[:20_000])
    with started(MIDRIB, "leaves", inbox, "--watch", "--out", tmp_path, *FAST) as watcher:
        shutil.copy(canopy_photo, inbox / "whole.jpg")
        assert [row["file_name"] for row in until(lambda: table.exists() and rows(table))] == [
            "whole.jpg"
        ]
        (inbox / "slow.jpg").write_bytes(content)
        until(lambda: len(rows(table)) == 2)
        watcher.terminate()
        assert watcher.wait() == 0
    assert {row["status"] for row in rows(table)} == {"ok"}


def test_a_live_frame_is_never_older_than_the_request_and_a_lost_camera_comes_back():
    def feed():
        for _ in range(30):
            time.sleep(0.01)
            now = time.monotonic()
            yield now, lambda now=now: Frame(np.full((1, 1, 3), now))

    with LiveCamera("mock", feed).running() as camera:
        for _ in range(4):
            time.sleep(0.15)
            asked = time.monotonic()
            assert camera.fresh(5).photo.pixels.min() > asked


@pytest.mark.parametrize(
    "address",
    [
        "a:secret@cam:554/1",
        "a:sec@ret@cam/1",
        "a:1/secret@cam",
        "cam/user=a_pass=secret",
        "cam?p=a@secret",
    ],
)
def test_a_cameras_name_holds_no_password(address):
    assert public_name(f"rtsp://{address}") in ("cam", "cam-554", "camera")


@pytest.mark.skipif(not shutil.which("mediamtx"), reason="needs the RTSP server mediamtx")
def test_an_rtsp_camera_is_read_across_a_restart_without_showing_its_password(
    tmp_path, canopy_photo, port
):
    video = write_video(tmp_path / "a.mp4", canopy_photo, "vp09")
    settings = dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False) | {
        "logLevel": "error",
        "rtspAddress": f"127.0.0.1:{port}",
        "rtspTransports": ["tcp"],
        "authInternalUsers": [{"user": "u", "pass": "secret", "permissions": [{"action": "read"}]}],
        "paths": {"cam": {"alwaysAvailable": True, "alwaysAvailableFile": str(video)}},
    }
    (tmp_path / "server.yml").write_text(json.dumps(settings))
    address, out = f"rtsp://u:secret@127.0.0.1:{port}/cam", tmp_path / "out"
    words = MIDRIB, "leaves", address, "--every", 0.005, "--out", out, *FAST
    server = "mediamtx", tmp_path / "server.yml"

    def count():
        return len(list(out.glob("frames/*/*.png")))

    with (
        started(*server, port=port) as first,
        started(*words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as reader,
    ):
        until(count)
        first.kill()
        first.wait()
        assert "Reconnecting" in reader.stdout.readline()
        with started(*server, port=port):
            before = count()
            until(lambda: count() > before + 1)
            reader.terminate()
            said, earlier = reader.communicate()[0], len(rows(out / "images.csv"))
            assert run(*words[1:], "--frames", 1).exit_code == 0
    assert [row["status"] for row in rows(out / "images.csv")] == ["ok"] * (earlier + 1)
    assert "secret" not in said
    assert not any(
        b"secret" in os.fsencode(p) + p.read_bytes() for p in out.rglob("*") if p.is_file()
    )
    assert "never mixed" in run("leaves", canopy_photo, "--out", out, *FAST).output


def test_a_camera_that_gives_nothing_is_an_error(port, monkeypatch):
    monkeypatch.setattr("midrib.sources.live.FIRST_FRAME_SECONDS", 0.2)
    with pytest.raises(ValueError, match=rf"127.0.0.1-{port} gives nothing"):
        camera_at(f"rtsp://u:secret@127.0.0.1:{port}/").running().__enter__()


@pytest.fixture
def rs():
    return pytest.importorskip("pyrealsense2", exc_type=ImportError)


def test_a_real_d435_recording_brings_its_unit_and_aligned_depth(rs, data, tmp_path):
    (recording,) = data.glob("realsense/*.bag")
    assert run("calibrate", "snapshot", recording, "--out", tmp_path).exit_code == 0
    assert json.loads((tmp_path / "camera.json").read_text())["depth_unit_mm"] == 1
    assert 300 < np.median(Image.open(tmp_path / "depth/001.png")) < 5000
    assert run("cut", recording, "--out", tmp_path / "out").exit_code == 0


def record(rs, path, streams):
    """Through the SDK's software device. Each stream is pixels and a focal length."""
    device, sensors = rs.software_device(), []
    kinds = (rs.stream.depth, rs.format.z16, 2), (rs.stream.color, rs.format.rgb8, 3)
    for number, ((kind, layout, size), (_, focal)) in enumerate(zip(kinds, streams, strict=True)):
        stream, lens = rs.video_stream(), rs.intrinsics()
        lens.width, lens.height, lens.ppx, lens.ppy, lens.fx, lens.fy = (
            640,
            480,
            319.5,
            239.5,
            focal,
            focal,
        )
        lens.model = rs.distortion.inverse_brown_conrady
        lens.coeffs = [-0.05 * number, 0.06 * number, 5e-4 * number, 3e-4 * number, -0.02 * number]
        stream.type, stream.fmt, stream.bpp, stream.uid = kind, layout, size, number
        stream.width, stream.height, stream.fps, stream.intrinsics = 640, 480, 30, lens
        sensor = device.add_sensor(("Stereo Module", "RGB Camera")[number])
        sensors.append((sensor, sensor.add_video_stream(stream).as_video_stream_profile(), size))
    sensors[0][0].add_read_only_option(rs.option.depth_units, 0.0001)
    same_place = rs.extrinsics()
    same_place.rotation, same_place.translation = np.eye(3).ravel().tolist(), [0, 0, 0]
    sensors[0][1].register_extrinsics_to(sensors[1][1], same_place)
    recorder = rs.recorder(str(path), device)
    for sensor, profile, _ in sensors:
        sensor.open(profile)
        sensor.start(lambda frame: None)
    for count in range(4):
        for (sensor, profile, size), (pixels, _) in zip(sensors, streams, strict=True):
            frame = rs.software_video_frame()
            frame.pixels, frame.bpp, frame.stride, frame.profile = pixels, size, 640 * size, profile
            frame.timestamp, frame.frame_number, frame.depth_units = 33.3 * count, count, 0.0001
            frame.domain = rs.timestamp_domain.hardware_clock
            sensor.on_video_frame(frame)
        time.sleep(0.05)
    for sensor, *_ in sensors:
        sensor.stop()
        sensor.close()
    del recorder
    return lens


def test_a_d405_recording_is_aligned_and_deprojected_as_the_sdk_does(rs, tmp_path, tray_photo):
    depth = np.full((480, 640), 3000, np.uint16)
    depth[:, 420:] = 2500
    pixels = np.array(Image.open(tray_photo).resize((640, 480)))
    lens = record(rs, tmp_path / "a.db3", [(depth, 400), (pixels, 440)])
    frame = next(recorded("a", tmp_path / "a.db3", 0)).photo
    assert (frame.pixels == pixels).all()
    assert frame.depth[240, [424, 434]] * frame.camera.depth_unit_mm == pytest.approx([300, 250])
    theirs = rs.rs2_deproject_pixel_to_point(lens, [10, 470], 300)
    assert 300 * projection.rays(frame.camera, np.array([[10, 470]]))[0] == pytest.approx(
        theirs, abs=0.05
    )
    assert run("cut", tmp_path / "a.db3", "--frames", 1, "--out", tmp_path).exit_code == 0
    leaves = json.loads((tmp_path / "cuts.json").read_text())["images"][0]["leaves"]
    assert np.median(
        [f["cut"]["camera"]["point_mm"][2] for f in leaves if f["cut"]]
    ) == pytest.approx(300)


def test_a_new_photo_waits_for_its_old_depth_map_to_be_replaced(rgbd, tmp_path):
    line = shutil.copytree(rgbd, tmp_path / "line")
    arrival = Inbox(line / "photos", line / "depth").expect()
    Image.new("I;16", (640, 480), 7).save(new := tmp_path / "new.png")
    content = new.read_bytes()
    (line / "photos/a.png").touch()
    threading.Timer(0.05, new.replace, [line / "depth/a.png"]).start()
    assert arrival(5).depth.content == content
