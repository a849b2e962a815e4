"""The vein network's loss."""

import torch
from torch import Tensor, nn

from midrib.networks.dreformer.model import LANDMARK_STRIDE, DREFormer
from midrib.training import losses
from midrib.training.sources import Batch

LANDMARK_SPREAD_CELLS = 0.6


class VeinObjective(nn.Module):
    """Maps a batch to named, weighted losses: CE and Dice, and the planner's outputs."""

    def __init__(self, network: DREFormer) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        found = self.network(batch["crop"])
        return class_losses(found.classes, batch) | {
            "landmarks": 0.5 * _landmark_loss(found.landmarks.float(), batch["landmarks"]),
            "facts": 1.5 * losses.known_cross_entropy(found.facts, batch["facts"]),
        }


def class_losses(classes: Tensor, batch: Batch) -> dict[str, Tensor]:
    veins, known = batch["veins"], batch["veins_known"]
    background, main, branch = classes.float().contiguous().split(1, 1)
    # A close-up shows where veins are, but not which of them is the midrib.
    is_vein, is_main = torch.logaddexp(main, branch) - background, main - branch
    any_vein, ranked = veins.sum(1, True), known * ~batch["close_up"][:, None, None, None]
    surprise = losses.cross_entropy(is_vein, any_vein)
    true_rank = veins[:, :1] / (any_vein + 1e-6)
    surprise = surprise + losses.cross_entropy(is_main, true_rank) * any_vein * ranked
    chance, everything = is_vein.sigmoid(), (0, 1, 2, 3)
    return {
        "cross_entropy": 3 * losses.weighted_mean(surprise, known),
        "dice": 1.5 * losses.dice(chance * known, any_vein * known, everything),
        "main_dice": losses.dice(
            chance * is_main.sigmoid() * ranked, veins[:, :1] * ranked, everything
        ),
    }


def _landmark_loss(logits: Tensor, points: Tensor) -> Tensor:
    """Cross-entropy with a Gaussian at each point. Unknown or outside points add nothing."""
    side = logits.shape[-1]
    cells = (points + 0.5) / LANDMARK_STRIDE - 0.5
    known = ((cells >= 0) & (cells <= side - 1)).all(-1)
    offsets = torch.arange(side, device=logits.device) - cells.nan_to_num()[..., None]
    across, down = (-0.5 * (offsets / LANDMARK_SPREAD_CELLS) ** 2).softmax(-1).unbind(2)
    truth = (down[..., None] * across[..., None, :]).flatten(2)
    return losses.weighted_mean(-(truth * logits.flatten(2).log_softmax(-1)).sum(-1), known)
