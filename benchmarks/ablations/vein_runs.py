"""DRE-Former's ablations and baselines. All see leaf crops, and learn the vein classes alone."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import segmentation_models_pytorch as smp
import torch
from budget import TEST_SEEDS, TRAINING_SEEDS, Budget, cost_of
from torch import Tensor, nn

from midrib.core.veins import VeinClass
from midrib.evaluation.figures import Figures
from midrib.evaluation.metrics import rounded
from midrib.evaluation.veins import VeinScore, vein_figures
from midrib.io.labels.photo import LabelledPhoto
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.model import DREFormer, relative_to_leaf
from midrib.rendering.kinds import SceneKind
from midrib.training.sources import Batch, Source
from midrib.training.veins.batches import VeinBatches
from midrib.training.veins.objective import class_losses

sys.path.append(str(Path(__file__).parents[2] / "recipes"))
from materials import grape

SIDE_PX, CROPS_A_STEP, LEAVES_A_FRAME, RATE = 128, 16, 18, 4e-3
MIN_COVER, TEST_BATCHES = 0.15, 12
SMALL = {"encoder_weights": None, "in_channels": 4, "classes": len(VeinClass)}
DECODER = {"decoder_channels": (64, 48, 32, 16, 8)}
SWIN = {"img_size": SIDE_PX, "embed_dim": 18, "depths": (2, 2, 2, 2), "window_size": 4}


class Ours(nn.Module):
    def __init__(self, **switches: object) -> None:
        super().__init__()
        self.network = DREFormer(DREFormerConfig(**switches))

    def forward(self, crops: Tensor) -> Tensor:
        return self.network(crops).classes


class Theirs(nn.Module):
    def __init__(self, build: type[nn.Module], encoder: str, **options: object) -> None:
        super().__init__()
        self.network = build(encoder, **SMALL, **options)

    def forward(self, crops: Tensor) -> Tensor:
        return self.network(relative_to_leaf(crops))


VARIANTS = {
    "DRE-Former": Ours,
    "DRE-Former, other seed": Ours,
    "No DN": partial(Ours, dn=False),
    "No Region Transformer": partial(Ours, region_transformer=False),
    "No SCF": partial(Ours, scf=False),
    "None of the three (TransUNet)": partial(Ours, dn=False, region_transformer=False, scf=False),
    "SE for NEC": partial(Ours, attention="se"),
    "ECA for NEC": partial(Ours, attention="eca"),
    "CBAM for NEC": partial(Ours, attention="cbam"),
    "U-Net": partial(Theirs, smp.Unet, "tu-test_resnet", **DECODER),
    "DeepLabv3+": partial(Theirs, smp.DeepLabV3Plus, "tu-test_resnet", decoder_channels=64),
    "Swin U-Net": partial(Theirs, smp.Unet, "tu-swin_tiny_patch4_window7_224", **DECODER, **SWIN),
}


class Objective(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        veins = nn.functional.one_hot(_classes(batch), len(VeinClass)).permute(0, 3, 1, 2)[:, 1:]
        return class_losses(self.network(batch["crop"]), batch | {"veins": veins.float()})


def scores(name: str, budget: Budget) -> dict[str, float | None]:
    network, leaves = VARIANTS[name](), budget.data / "veins/grape"
    sets = [grape(leaves / "train"), budget.scenes(SceneKind.SEEDLINGS, TRAINING_SEEDS)]
    budget.spend(Objective(network), _crops(sets), RATE)
    tests = {
        "Grape": grape(leaves / "test"),
        "Rendered": budget.scenes(SceneKind.SEEDLINGS, TEST_SEEDS),
    }
    row = {}
    for title, photos in tests.items():
        found = _figures(network, photos)
        row |= {f"{title} {vein} IoU": found[f"{vein}_iou"] for vein in ("main", "branch")}
    return row


def cost(name: str) -> dict[str, float]:
    network = VARIANTS[name]()
    crops = torch.zeros(LEAVES_A_FRAME, SIDE_PX, SIDE_PX, 4, dtype=torch.uint8)
    return cost_of(network, lambda: network(crops))


def _classes(batch: Batch) -> Tensor:
    """A vein is thinner than a crop's pixel, so one that it touches counts as vein."""
    return nn.functional.pad(batch["veins"], (0, 0, 0, 0, 1, 0), value=MIN_COVER).argmax(1)


@torch.no_grad()
def _figures(network: nn.Module, photos: list[LabelledPhoto]) -> Figures:
    """Over the traced pixels of the same crops for every network."""
    crops, rng = _crops([photos]), np.random.default_rng(0)
    scores = []
    for _ in range(TEST_BATCHES):
        batch = {name: torch.from_numpy(array) for name, array in crops(rng).items()}
        pairs = _classes(batch) * len(VeinClass) + network(batch["crop"]).argmax(1)
        counts = pairs[batch["veins_known"][:, 0] > 0.5].bincount(minlength=len(VeinClass) ** 2)
        scores.append(VeinScore(counts.view(len(VeinClass), -1).numpy(), {}))
    return rounded(vein_figures(scores))


def _crops(sets: list[list[LabelledPhoto]]) -> VeinBatches:
    return VeinBatches(list(map(Source, sets)), SIDE_PX, CROPS_A_STEP, close_up_chance=0)
