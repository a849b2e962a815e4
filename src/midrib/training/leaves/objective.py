"""The leaf network's loss."""

import torch
from torch import Tensor, nn

from midrib.networks.bcnet.bilayer import Bilayer
from midrib.networks.bcnet.fcos import Detections
from midrib.networks.bcnet.model import BCNet
from midrib.training import losses
from midrib.training.leaves.replay import STAGES
from midrib.training.sources import Batch


class LeafObjective(nn.Module):
    """Maps a batch to named, weighted losses (Eqs. 3-4 of the cucumber paper)."""

    def __init__(self, network: BCNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        dtype = torch.bfloat16 if torch.is_autocast_enabled("cpu") else torch.float32
        replayed = [batch[name].permute(0, 3, 1, 2).to(dtype) for name in STAGES if name in batch]
        detections, features = self.network.detect(*replayed or self.network.encode(batch["image"]))
        bilayer = self.network.segment(features, batch["region"])
        varifocal = self.network.config.varifocal
        return _detection(detections, batch, varifocal) | _bilayer(bilayer, batch)


def _detection(found: Detections, batch: Batch, varifocal: bool) -> dict[str, Tensor]:
    positive, weight = batch["cell_positive"], batch["cell_weight"]
    iou, generalised_iou = losses.box_overlaps(found.boxes, batch["cell_box"])
    if varifocal:
        score = losses.varifocal(found.logits, iou.detach() * positive)
    else:
        score = losses.focal(found.logits, positive)
    centerness = losses.cross_entropy(found.centerness, batch["cell_centerness"])
    return {
        "score": (score * batch["cell_known"]).sum() / positive.sum().clamp(min=1),
        "box": 2.5 * losses.weighted_mean(1 - generalised_iou, weight),
        "centerness": losses.weighted_mean(centerness, positive),
    }


def _bilayer(found: Bilayer, batch: Batch) -> dict[str, Tensor]:
    occludee = losses.cross_entropy(found.occludee, batch["occludee"])
    mask, truth = found.occludee[:, 0].float().sigmoid(), batch["occludee"][:, 0]
    hard, true_hard = mask > 0.5, truth > 0.5
    iou = (hard & true_hard).sum((1, 2)) / (hard | true_hard).sum((1, 2)).clamp(min=1)
    terms = {
        "mask": 2 * occludee[:, 0].mean() + losses.dice(mask, truth, (1, 2)).mean(),
        "boundary": 0.5 * occludee[:, 1].mean(),
        "quality": losses.cross_entropy(found.quality, iou).mean(),
        "kind": 0.3 * losses.known_cross_entropy(found.cotyledon, batch["cotyledon"]),
    }
    if found.occluder is not None:
        occluder = losses.cross_entropy(found.occluder, batch["occluder"])
        terms["occluder"] = 0.5 * losses.weighted_mean(occluder, batch["occluder_known"])
    return terms
