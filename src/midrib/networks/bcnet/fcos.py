"""The FCOS detection head."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.layers import conv_block, tokens

PRIOR_LOGIT = -3.0
PRIOR_REACH_STRIDES = 3.0


class Detections(NamedTuple):
    """One for each cell, level by level and row by row."""

    logits: Tensor  # (batch, cells): the IoU-aware score
    centerness: Tensor  # (batch, cells), logits
    boxes: Tensor  # (batch, cells, 4): left, top, right, bottom; the image's corner is (0, 0)


class FCOSHead(nn.Module):
    """Each level has its own tower, whose batch norms fold away on export."""

    def __init__(self, config: BCNetConfig) -> None:
        super().__init__()
        self.strides, channels = config.strides, config.pyramid_channels
        self.towers = nn.ModuleList(
            nn.Sequential(*(conv_block(channels, channels) for _ in range(config.tower_convs)))
            for _ in self.strides
        )
        self.predict = nn.Linear(channels, 6)
        nn.init.normal_(self.predict.weight, std=0.01)
        self.predict.bias.data = torch.tensor([PRIOR_LOGIT, 0, 0, 0, 0, 0])

    def forward(self, pyramid: list[Tensor]) -> Detections:
        levels = []
        for tower, features, stride in zip(self.towers, pyramid, self.strides, strict=True):
            hidden = tokens(tower(features))
            with torch.autocast(features.device.type, enabled=False):  # boxes need float32
                raw = self.predict(hidden.float())
            reach = raw[..., 2:].clamp(max=5).exp() * (stride * PRIOR_REACH_STRIDES)
            centres = cell_centres(features, stride)
            corners = [centres - reach[..., :2], centres + reach[..., 2:]]
            levels.append(torch.cat([raw[..., :2], *corners], -1))
        joined = torch.cat(levels, 1)
        return Detections(joined[..., 0], joined[..., 1], joined[..., 2:])


def cell_centres(features: Tensor, stride: int) -> Tensor:  # (cells, 2)
    rows, columns = (torch.arange(size, device=features.device) for size in features.shape[2:])
    grid = torch.stack(torch.meshgrid(rows, columns, indexing="ij")[::-1], -1)
    return (grid.flatten(0, 1) + 0.5) * stride
