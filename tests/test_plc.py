import shutil

import numpy as np
import pytest
from helpers import MIDRIB, run, started, until
from PIL import Image

import midrib

client = pytest.importorskip("pymodbus.client")

IDLE, BUSY, DONE, ERROR = range(4)


def test_it_does_not_start_without_a_calibration_and_a_blade(tmp_path):
    result = run("plc", "--source", tmp_path)
    assert result.exit_code == 2
    assert "robot calibration; --blade-mm" in result.stderr


def test_each_trigger_gets_the_plan_of_a_new_frame_or_an_error(rgbd, tmp_path, port):
    folder = shutil.copytree(rgbd, tmp_path / "line")
    photo, camera = folder / "photos/a.png", folder / "camera.json"
    source = "--source", photo.parent, "--depth", folder / "depth", "--camera", camera
    words = MIDRIB, "plc", *source, "--blade-mm", 40, "--port", port, "--expiry-seconds", 3
    plan = midrib.plan_cuts(photo, depth=folder / "depth/a.png", camera=camera, blade_mm=40)

    def status():
        """State, sequence, fault and the count of cuts."""
        return plc.read_holding_registers(1, count=4).registers

    with started(*words, port=port), client.ModbusTcpClient("127.0.0.1", port=port) as plc:
        assert status() == [IDLE, 0, 0, 0]
        assert plc.write_register(1, DONE).isError()
        plc.write_register(0, 41)
        assert status() == [BUSY, 41, 0, 0]
        photo.touch()
        until(lambda: status()[0] != BUSY)
        plc.write_register(0, 41)  # a PLC writes its outputs on every scan
        assert status() == [DONE, 41, 0, len(plan.cuts)]
        cuts = [
            plc.read_input_registers(100 + 20 * n, count=20).registers
            for n in range(len(plan.cuts))
        ]
        for words in cuts:
            pose = plan.leaves[words[1] - 1].cut.robot
            point = plc.convert_from_registers(words[3:9], plc.DATATYPE.INT32)
            normal = plc.convert_from_registers(words[12:15], plc.DATATYPE.INT16)
            assert np.divide(point, 1000) == pytest.approx(pose.point_mm, abs=0.01)
            assert (words[0], np.divide(normal, 10_000)) == (
                41,
                pytest.approx(pose.leaf_normal, abs=1e-3),
            )
        assert len({words[1] for words in cuts}) == len(plan.cuts) > 5

        until(lambda: status() == [ERROR, 41, 3, 0])
        assert not any(plc.read_holding_registers(100, count=120).registers)
        plc.write_register(0, 42)
        Image.new("RGB", (640, 480)).save(photo)
        until(lambda: status()[0] != BUSY)
        assert status() == [ERROR, 42, 2, 0]
        plc.write_register(0, 0)
        assert status() == [IDLE, 0, 0, 0]
