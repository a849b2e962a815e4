import runpy

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image

pytest.importorskip("torch")


def test_the_spectral_analysis_keeps_the_finest_eighth(monkeypatch, tmp_path, tray_photo):
    monkeypatch.setattr("sys.argv", ["", str(tray_photo), str(tmp_path / "out.png")])
    script = runpy.run_path(str(ROOT / "examples/spectrum.py"), run_name="__main__")
    assert Image.open(tmp_path / "out.png").size == (4 * 384, 2 * 384)
    noise = np.random.default_rng(0).normal(size=(64, 48))
    assert script["high_frequencies"](noise).var() == pytest.approx(0.12 * noise.var(), rel=0.05)
