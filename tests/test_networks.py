import re
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

import timm
from safetensors.torch import load_file

from midrib.inference.card import BUNDLED, WEIGHTS_FILE, Card, Preprocessing, locate
from midrib.inference.session import Session
from midrib.networks.bcnet import sam_encoder
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.networks.bcnet.roi_align import roi_align
from midrib.networks.completion import Completion
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.dfc import DynamicFrequencyConv
from midrib.networks.dreformer.model import DREFormer
from midrib.training import export

SMALL_BCNET = BCNetConfig("test_resnet", 16, 3, 1, 16, 12, 1, 1, 4)
SMALL_DREFORMER = DREFormerConfig(64, 8, (8, 8, 8), (1, 0, 0), 2, 4, 8, 2, 1, 16, (8, 8, 8))
OTHER_BLOCKS = {"attention": "eca", "region_transformer": False, "scf": False}


def assert_same(graph, path, **inputs):
    with torch.no_grad():
        expected = graph.eval()(**{name: torch.tensor(value) for name, value in inputs.items()})
    found = Session(path)(**inputs)
    for theirs, ours in zip(expected, found, strict=True):
        rounding = max(2e-2, 5e-4 * float(theirs.abs().max()))  # half precision, in a box's pixels
        np.testing.assert_allclose(ours, theirs.numpy(), rtol=2e-3, atol=rounding)
    return found


def assert_folder_equals_torch(network, folder):
    export.load_weights(network, folder)
    rng = np.random.default_rng(0)
    if isinstance(network, DREFormer):
        crops = rng.integers(0, 256, (3, *[network.config.side_px] * 2, 4), np.uint8)
        assert_same(export.VeinGraph(network), folder / "veins.onnx", crops=crops)
        return
    for height, width, count in ((64, 160, 1), (224, 96, 5)):
        image = rng.integers(0, 256, (1, height, width, 3), np.uint8)
        detector = export.DetectorGraph(network)
        *_, boxes, coarse, detail = assert_same(detector, folder / "detector.onnx", image=image)
        inputs = {"coarse": coarse, "detail": detail, "boxes": boxes[:count]}
        assert_same(export.MaskGraph(network), folder / "masks.onnx", **inputs)


@pytest.mark.parametrize(
    ("task", "build"),
    [
        ("leaves", lambda: BCNet(replace(SMALL_BCNET, dilations=(2,)))),
        ("veins", lambda: DREFormer(SMALL_DREFORMER)),
        ("veins", lambda: DREFormer(replace(SMALL_DREFORMER, **OTHER_BLOCKS))),
    ],
)
def test_an_exported_network_equals_torch_at_other_sizes(tmp_path, task, build):
    torch.manual_seed(0)
    network = build()
    for parameter in network.parameters():  # so that no zero-initialised branch hides a fault
        parameter.data += 0.02 * torch.randn_like(parameter)
    card = Card(task=task, config={}, preprocessing=Preprocessing(view="frame", side_px=64))
    export.export(network, card, tmp_path)
    assert_folder_equals_torch(build(), tmp_path)
    assert not any(b"midrib/networks" in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("task", "name", "network", "config"),
    [
        ("leaves", "fast", BCNet, BCNetConfig),
        ("leaves", "thorough", BCNet, BCNetConfig),
        ("veins", "fast", DREFormer, DREFormerConfig),
    ],
)
def test_bundled_graphs_and_weights_are_one_model(task, name, network, config):
    folder, card = locate(name, task)
    assert_folder_equals_torch(network(config(**card.config)), folder)
    assert all(value.isfinite().all() for value in load_file(folder / WEIGHTS_FILE).values())
    assert card.training_data
    assert card.scores


def test_the_bundled_completion_graph_and_weights_are_one_model():
    export.load_weights(network := Completion(), folder := locate("fast", "whole")[0])
    crops = np.random.default_rng(0).integers(0, 256, (3, 64, 64, 6), np.uint8)
    assert_same(export.CompletionGraph(network), folder / "whole.onnx", crops=crops)


def test_bundled_models_stay_under_60_megabytes():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*")) < 60e6


def test_a_config_sizes_bcnet_up_to_resnet_50_with_five_levels():
    network = BCNet(BCNetConfig("resnet50", 256, 5, 4, 14, 256, 2, 1, 256)).eval()
    with torch.no_grad():
        found, features = network(torch.zeros(1, 128, 128, 3, dtype=torch.uint8))
        masks = network.segment(features, torch.tensor([[0.0, 10, 10, 90, 70]]))
    assert found.boxes.shape == (1, 256 + 64 + 16 + 4 + 1, 4)
    assert masks.occludee.shape == masks.occluder.shape == (1, 2, 28, 28)


def test_the_sam_encoder_equals_timms_hiera(monkeypatch):
    monkeypatch.setattr(sam_encoder, "ByteLinear", lambda layer: layer)
    torch.manual_seed(0)
    theirs = timm.create_model("sam2_hiera_tiny", features_only=True, out_indices=(0, 1, 2)).eval()
    ours, weights = sam_encoder.SamEncoder(pretrained=False), theirs.model.state_dict()
    names = {"layer_norm": "norm", "proj_in": "fc1", "proj_out": "fc2", "projection": "proj"}
    for name, value in ours.state_dict().items():
        value.copy_(weights[re.sub("|".join(names), lambda found: names[found[0]], name)])
    images = torch.randn(2, 3, 96, 256)
    for one, other in zip(ours(images), theirs(images), strict=False):
        other = other.permute(0, 2, 3, 1)
        expected = torch.layer_norm(other, other.shape[3:]).permute(0, 3, 1, 2)
        torch.testing.assert_close(one, expected, atol=1e-3, rtol=0)


def test_roi_align_equals_torchvisions():
    ops = pytest.importorskip("torchvision.ops")
    torch.manual_seed(0)
    features = torch.randn(3, 5, 12, 20)
    regions = torch.tensor([[0, 0, 0, 160, 96], [2, 13.5, 7, 70, 95], [1, 100, -30, 190, 120]])
    ours = roi_align(features, 8, regions[:, 0], regions[:, 1:], 7)
    torch.testing.assert_close(
        ours, ops.roi_align(features, regions, 7, 1 / 8, 1, True), atol=1e-4, rtol=0
    )


def test_dfc_amplitudes_equal_an_fft():
    features = torch.randn(2, 3, 8, 8, generator=torch.Generator().manual_seed(0))
    ours = DynamicFrequencyConv(3, 8).amplitude(features).transpose(2, 3)
    torch.testing.assert_close(
        ours, torch.fft.rfft2(features, norm="ortho").abs(), atol=2e-3, rtol=0
    )
