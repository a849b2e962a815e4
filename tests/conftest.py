import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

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
