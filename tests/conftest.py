import os
import socket
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

from midrib.io.camera import write_camera
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene
from midrib.rendering.sensor import sensed

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" in os.environ:  # each core has a worker already
    os.environ |= {"MIDRIB_THREADS": "1", "OMP_NUM_THREADS": "1"}

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def data():
    """The real photos, which are not part of the repository."""
    folder = Path(os.environ.get("MIDRIB_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        pytest.skip("no real data; set MIDRIB_DATA")
    return folder


@pytest.fixture(scope="session")
def tray_photo():
    return ROOT / "examples/rendered-tray.jpg"


@pytest.fixture(scope="session")
def canopy_photo():
    return ROOT / "examples/rendered-canopy.jpg"


@pytest.fixture
def port():
    """A free one on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="session")
def rgbd(tmp_path_factory):
    """A noisy RGB-D frame, with a camera file that has a robot calibration."""
    folder, scene = tmp_path_factory.mktemp("rgbd"), render_scene(SceneKind.PITCHED, 1)
    noisy = sensed(scene, np.random.default_rng(0))
    for name, pixels in (("photos/a.png", noisy.image), ("depth/a.png", noisy.depth)):
        (folder / name).parent.mkdir()
        Image.fromarray(pixels).save(folder / name)
    looking_down = (1, 0, 0, 200), (0, -1, 0, -50), (0, 0, -1, 400), (0, 0, 0, 1)
    camera = replace(scene.camera, camera_to_robot=looking_down, robot_frame="base")
    write_camera(folder / "camera.json", camera, {}, None)
    return folder
