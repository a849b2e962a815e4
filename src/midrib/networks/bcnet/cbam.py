"""Convolutional block attention."""

import torch
from torch import Tensor, nn

from midrib.networks.layers import channel_mlp


class CBAM(nn.Module):
    """A channel gate (Eq. 1), then a spatial gate (Eq. 2)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.channel = channel_mlp(channels, channels)
        self.spatial = nn.Sequential(nn.Conv2d(2, 1, 7, padding=3, bias=False), nn.BatchNorm2d(1))

    def forward(self, features: Tensor) -> Tensor:  # (batch, channels, height, width)
        gate = self.channel(features.mean((2, 3))) + self.channel(features.amax((2, 3)))
        features = features * gate.sigmoid()[..., None, None]
        summary = torch.stack([features.mean(1), features.amax(1)], 1)
        return features * torch.sigmoid(self.spatial(summary))
