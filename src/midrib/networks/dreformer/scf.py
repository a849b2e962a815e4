"""The Skip Connection Fusion block."""

import torch
from torch import Tensor, nn

from midrib.networks.layers import tokens, untokens


class SkipConnectionFusion(nn.Module):
    """Mixes a skip connection's channels by their correlation over the image (Eqs. 8-12)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.fuse = nn.Linear(channels, channels)
        self.reduce = nn.Linear(channels, channels // 2)
        self.restore = nn.Linear(channels // 2, channels)
        # The block is cubic in its input, so it starts as the identity.
        nn.init.zeros_(self.restore.weight)

    def forward(self, features: Tensor) -> Tensor:  # (batch, channels, height, width)
        fused = self.fuse(tokens(features))
        correlation = fused.transpose(1, 2) @ fused / fused.shape[1]
        # Dividing by the channel count keeps the product as large as its input at any width.
        mixed = fused @ (correlation / fused.shape[2])
        return features + untokens(self.restore(torch.relu(self.reduce(mixed))), features)
