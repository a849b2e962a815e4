"""The Region Transformer block."""

import torch
from timm.models.vision_transformer import Block
from torch import Tensor, nn

from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.layers import tokens, untokens


class RegionTransformer(nn.Module):
    """Attention among learned regions in place of square patches (Eqs. 4-7)."""

    def __init__(self, channels: int, side: int, config: DREFormerConfig) -> None:
        super().__init__()
        self.project = nn.Conv2d(channels, config.width, 1)
        self.position = nn.Parameter(0.2 * torch.randn(1, config.width, side, side))
        self.regions = None
        if config.region_transformer:
            self.regions = nn.Conv2d(config.width, config.regions, 3, padding=1)
        ratio = config.mlp_width / config.width
        self.attention = nn.Sequential(
            *(Block(config.width, config.heads, ratio) for _ in range(config.layers)),
            nn.LayerNorm(config.width),
        )

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """The enhanced map, and the region tokens as (batch, regions, width)."""
        features = self.project(features) + self.position
        if self.regions is None:  # each cell is a token
            attended = self.attention(tokens(features))
            return untokens(attended, features), attended
        masks = tokens(self.regions(features)).softmax(-1)  # (batch, positions, regions)
        pooled = masks.transpose(1, 2) @ tokens(features) / (masks.sum(1)[..., None] + 1e-4)
        attended = self.attention(pooled)
        return features + untokens(masks @ attended, features), attended
