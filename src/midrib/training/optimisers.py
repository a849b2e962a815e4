"""The optimiser that a schedule names."""

from collections import defaultdict
from functools import partial
from typing import Any

import torch
from timm.optim import muon
from torch import nn

from midrib.training.schedule import Schedule

MOMENTUM = 0.9


def optimiser_for(objective: nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    """Each group of parameters has a `peak_rate`."""
    groups: dict[tuple[bool, bool], list[nn.Parameter]] = defaultdict(list)
    for name, parameter in objective.named_parameters():
        if parameter.requires_grad:
            groups[".backbone." in name, parameter.ndim > 1].append(parameter)
    settings: list[dict[str, Any]] = [
        {
            "params": parameters,
            "peak_rate": schedule.learning_rate * (schedule.backbone_rate_share if slow else 1),
            "weight_decay": schedule.weight_decay if decays else 0,
        }
        for (slow, decays), parameters in groups.items()
    ]
    if schedule.optimiser == "adam":
        return torch.optim.Adam(settings, fused=True)
    if schedule.optimiser == "sgd":
        return torch.optim.SGD(settings, momentum=MOMENTUM)
    # timm has no setting for this. Its bfloat16 is 60 times slower on a CPU that lacks the type.
    dtype = torch.bfloat16 if schedule.precision == "bf16" else torch.float32
    muon.zeropower_via_newtonschulz = partial(muon.zeropower_via_newtonschulz, dtype=dtype)
    return muon.Muon(settings, momentum=MOMENTUM, nesterov=True)
