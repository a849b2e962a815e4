"""Saves a network as a model folder: ONNX graphs to run, weights to train on from, and a card."""

import copy
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.export import Dim

from midrib.inference.card import CARD_FILE, WEIGHTS_FILE, Card
from midrib.io.atomic import replacing, write_json
from midrib.networks.bcnet.model import BCNet, MaskFeatures
from midrib.networks.completion import Completion
from midrib.networks.dreformer.model import DREFormer

LARGE_KERNEL = 10_000


def export(network: BCNet | DREFormer | Completion, card: Card, folder: Path) -> None:
    weights = {name: _halved(value) for name, value in network.state_dict().items()}
    with replacing(folder / WEIGHTS_FILE) as draft:
        draft.write_bytes(save({k: v for k, v in weights.items() if v.dtype != torch.int8}))
    # The graphs get the rounded weights too, so that both forms are the same model.
    network = copy.deepcopy(network).eval()
    network.load_state_dict(weights)
    if isinstance(network, BCNet):
        _export_leaves(network, folder)
    elif isinstance(network, Completion):
        side = card.preprocessing.side_px
        crops = {"crops": (torch.zeros(2, side, side, 6, dtype=torch.uint8), {0: Dim.DYNAMIC})}
        _write(CompletionGraph(network), crops, ["hidden"], folder / "whole.onnx")
    else:
        side = network.config.side_px
        crops = {"crops": (torch.zeros(2, side, side, 4, dtype=torch.uint8), {0: Dim.DYNAMIC})}
        _write(VeinGraph(network), crops, ["classes", "landmarks", "facts"], folder / "veins.onnx")
    write_json(folder / CARD_FILE, card.model_dump(), indent=2)


def load_weights(network: nn.Module, folder: Path) -> None:
    """A frozen encoder's 8-bit weights are stored once, in the detector's graph."""
    weights = load_file(folder / WEIGHTS_FILE)
    if isinstance(network, BCNet):
        for tensor in onnx.load(folder / "detector.onnx").graph.initializer:
            if tensor.data_type == onnx.TensorProto.INT8:
                name = tensor.name.removeprefix("network.")
                weights[name] = torch.tensor(onnx.numpy_helper.to_array(tensor))
    network.load_state_dict(weights)


class _Graph(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network


class DetectorGraph(_Graph):
    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        found, features = self.network(image)
        return found.logits[0].sigmoid(), found.centerness[0].sigmoid(), found.boxes[0], *features


class MaskGraph(_Graph):
    def forward(self, coarse: Tensor, detail: Tensor, boxes: Tensor) -> tuple[Tensor, ...]:
        features, regions = MaskFeatures(coarse, detail), nn.functional.pad(boxes, (1, 0))
        bilayer = self.network.segment(features, regions)
        return (
            bilayer.occludee[:, 0].sigmoid(),
            bilayer.quality.sigmoid(),
            bilayer.cotyledon.sigmoid(),
        )


class CompletionGraph(_Graph):
    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        return (self.network(crops)[:, 0].sigmoid(),)


class VeinGraph(_Graph):
    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        found = self.network(crops)
        landmarks = found.landmarks.flatten(2).softmax(-1).view_as(found.landmarks)
        odds = (found.classes - found.classes.amax(1, True)).exp()  # quicker than a strided softmax
        return odds / odds.sum(1, True), landmarks, found.facts.sigmoid()


def _export_leaves(network: BCNet, folder: Path) -> None:
    image = torch.zeros(1, 256, 320, 3, dtype=torch.uint8)
    sides = {1: 32 * Dim("rows", min=2), 2: 32 * Dim("columns", min=2)}
    outputs = ["scores", "centerness", "boxes", "coarse", "detail"]
    _write(DetectorGraph(network), {"image": (image, sides)}, outputs, folder / "detector.onnx")

    with torch.no_grad():
        coarse, detail = (features.contiguous() for features in network(image)[1])
    any_size = {2: Dim.DYNAMIC, 3: Dim.DYNAMIC}
    inputs = {
        "coarse": (coarse, any_size),
        "detail": (detail, any_size),
        "boxes": (torch.tensor([[0.0, 0, 50, 50]] * 3), {0: Dim.DYNAMIC}),
    }
    outputs = ["visible", "quality", "cotyledon"]
    _write(MaskGraph(network), inputs, outputs, folder / "masks.onnx")


def _write(
    graph: nn.Module, inputs: dict[str, tuple[Tensor, Any]], outputs: list[str], path: Path
) -> None:
    """`inputs` gives an example of each, and its dimensions that may vary."""
    examples, dimensions = zip(*inputs.values(), strict=True)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            graph.eval(),
            examples,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=dimensions,
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with the paths of this machine
    with replacing(path) as draft:
        draft.write_bytes(_compacted(program.model_proto).SerializeToString())


def _compacted(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores large kernels in half precision. ONNX Runtime widens them once, on loading."""
    for tensor in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(tensor), tensor.name
        if values.dtype == "float32" and values.size >= LARGE_KERNEL and abs(values).max() < 6e4:
            tensor.CopyFrom(onnx.numpy_helper.from_array(values.astype("float16"), f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    return model


def _halved(value: Tensor) -> Tensor:
    """Vectors stay in float32: a batch norm's variance can exceed half precision's range."""
    return (value.half() if value.ndim > 1 and value.is_floating_point() else value).contiguous()
