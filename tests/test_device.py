import onnxruntime
import pytest
from helpers import run

import midrib
from midrib.inference.session import CUDA

pytestmark = pytest.mark.skipif(CUDA in onnxruntime.get_available_providers(), reason="has CUDA")


def test_cuda_without_its_provider_says_what_to_install(tmp_path, canopy_photo, monkeypatch):
    monkeypatch.setenv("MIDRIB_DEVICE", "cpu")  # the command sets it, and this restores it
    result = run("leaves", canopy_photo, "--device", "cuda", "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert "onnxruntime-gpu" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_provider_that_does_not_start_is_an_error_and_no_fallback(canopy_photo, monkeypatch):
    monkeypatch.setenv("MIDRIB_DEVICE", "cuda")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA])
    with pytest.raises(midrib.MidribError, match="CUDA did not start"):
        midrib.find_leaves(canopy_photo, model="fast")


def test_an_unknown_device_is_named(canopy_photo, monkeypatch):
    monkeypatch.setenv("MIDRIB_DEVICE", "gpu")
    with pytest.raises(midrib.MidribError, match="cpu or cuda, not 'gpu'"):
        midrib.find_leaves(canopy_photo, model="fast")
