"""Loss functions."""

import torch
from torch import Tensor
from torch.nn import functional

VARIFOCAL_ALPHA, FOCAL_ALPHA, GAMMA = 0.75, 0.25, 2.0


def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """Binary, element by element."""
    return functional.binary_cross_entropy_with_logits(logits.float(), targets, reduction="none")


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    weights = weights.expand_as(values)
    return (values * weights).sum() / weights.sum().clamp(min=1e-6)


def known_cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """The mean over the targets that are not NaN."""
    return weighted_mean(cross_entropy(logits, targets.nan_to_num()), ~targets.isnan())


def varifocal(logits: Tensor, quality: Tensor) -> Tensor:
    """Eq. 5 of the cucumber paper, element by element. `quality` is 0 at negatives."""
    negative = VARIFOCAL_ALPHA * logits.detach().sigmoid() ** GAMMA
    return torch.where(quality > 0, quality, negative) * cross_entropy(logits, quality)


def focal(logits: Tensor, positive: Tensor) -> Tensor:
    """What FCOS has in place of Eq. 5."""
    error = (logits.sigmoid() - positive.float()).abs()
    balance = torch.where(positive, FOCAL_ALPHA, 1 - FOCAL_ALPHA)
    return balance * error**GAMMA * cross_entropy(logits, positive.float())


def dice(probabilities: Tensor, targets: Tensor, over: tuple[int, ...]) -> Tensor:
    overlap = (probabilities * targets).sum(over)
    return 1 - (2 * overlap + 1) / ((probabilities.square() + targets.square()).sum(over) + 1)


def box_overlaps(boxes: Tensor, others: Tensor) -> tuple[Tensor, Tensor]:
    """IoU and generalised IoU of corner boxes, pair by pair."""

    def area(low: Tensor, high: Tensor) -> Tensor:
        sides = (high - low).clamp(min=0)
        return sides[..., 0] * sides[..., 1]

    (low, high), (other_low, other_high) = boxes.split(2, -1), others.split(2, -1)
    shared = area(torch.maximum(low, other_low), torch.minimum(high, other_high))
    union = area(low, high) + area(other_low, other_high) - shared + 1e-6
    hull = area(torch.minimum(low, other_low), torch.maximum(high, other_high)) + 1e-6
    return shared / union, shared / union - (hull - union) / hull
