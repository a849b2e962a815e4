"""DRE-Former, put together."""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from midrib.core.veins import LANDMARKS, VeinClass
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.dn_block import DNBlock
from midrib.networks.dreformer.region_transformer import RegionTransformer
from midrib.networks.dreformer.scf import SkipConnectionFusion
from midrib.networks.layers import conv_block, doubled

LANDMARK_STRIDE = 4
DARK_LEVEL = 30.0  # keeps a channel that the lamp leaves dark from being mostly noise


class VeinLogits(NamedTuple):
    classes: Tensor  # (batch, 3, side, side), in the order of VeinClass
    landmarks: Tensor  # (batch, landmarks, side / 4, side / 4); each map is one distribution
    facts: Tensor  # (batch, 3): is a cotyledon, is whole, is trimmed


class DREFormer(nn.Module):
    def __init__(self, config: DREFormerConfig) -> None:
        super().__init__()
        self.config = config
        channels, side = [config.stem_channels, *config.stage_channels], config.side_px // 2
        self.encoder = nn.ModuleList([conv_block(4, channels[0], stride=2)])
        for inputs, outputs, count in zip(
            channels, channels[1:], config.stage_blocks, strict=False
        ):
            side //= 2
            blocks = [DNBlock(outputs, side, config) for _ in range(count)]
            self.encoder.append(nn.Sequential(conv_block(inputs, outputs, stride=2), *blocks))
        self.transformer = RegionTransformer(channels[-1], side, config)

        skips, widths = channels[-2::-1], [config.width, *config.decoder_channels]
        self.fusions = nn.ModuleList(
            SkipConnectionFusion(count) if config.scf else nn.Identity() for count in skips
        )
        self.narrow = nn.ModuleList(conv_block(*pair) for pair in pairwise(widths))
        self.decoder = nn.ModuleList(
            conv_block(width + skip, width) for width, skip in zip(widths[1:], skips, strict=True)
        )
        self.classes = nn.ConvTranspose2d(widths[-1], len(VeinClass), 2, 2)
        self.landmarks = nn.Conv2d(widths[-2], len(LANDMARKS), 3, padding=1)
        self.facts = nn.Linear(config.width, 3)

    def forward(self, crops: Tensor) -> VeinLogits:
        """`crops` is uint8, (batch, side, side, 4): RGB and the leaf's mask."""
        stages = [relative_to_leaf(crops)]
        for stage in self.encoder:
            stages.append(stage(stages[-1]))
        features, regions = self.transformer(stages.pop())
        decoded = []
        for narrow, fusion, step in zip(self.narrow, self.fusions, self.decoder, strict=True):
            features = step(torch.cat([doubled(narrow(features)), fusion(stages.pop())], 1))
            decoded.append(features)
        return VeinLogits(
            self.classes(features), self.landmarks(decoded[-2]), self.facts(regions.mean(1))
        )


def relative_to_leaf(crops: Tensor) -> Tensor:
    """Divides out the leaf's mean colour, and with it the colour of the light."""
    crops = crops.permute(0, 3, 1, 2).float()
    colour, mask = (crops[:, :3] + DARK_LEVEL).log(), crops[:, 3:] / 255
    mean = (colour * mask).sum((2, 3), True) / (mask.sum((2, 3), True) + 1e-3)
    relative = torch.cat([2 * torch.tanh(2.5 * (colour - mean)), mask], 1)
    return relative.contiguous(memory_format=torch.channels_last)
