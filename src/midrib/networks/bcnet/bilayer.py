"""The bilayer mask head."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.non_local import NonLocal
from midrib.networks.layers import conv_block


class Bilayer(NamedTuple):
    """Logits. The maps are (regions, 2, side, side): a mask and its boundary."""

    occluder: Tensor | None  # the neighbouring leaves, whichever lies on top
    occludee: Tensor  # the visible part of the region's own leaf
    quality: Tensor  # (regions,): the occludee mask's IoU with the truth
    cotyledon: Tensor  # (regions,)


class BilayerHead(nn.Module):
    """Models a region's neighbours first, and adds what it learnt to find the leaf itself."""

    def __init__(self, config: BCNetConfig) -> None:
        super().__init__()
        channels, detail = config.mask_channels, config.detail_channels
        self.position = nn.Parameter(torch.zeros(1, channels, config.roi_cells, config.roi_cells))
        self.occluder_layer = _layer(config) if config.bilayer else None
        self.occludee_layer = _layer(config)
        self.occluder_out = nn.ConvTranspose2d(channels, 2, 2, 2) if config.bilayer else None
        self.enlarge = nn.ConvTranspose2d(channels, detail, 2, 2)
        self.occludee_out = nn.Sequential(
            nn.ReLU(), conv_block(detail, detail), nn.Conv2d(detail, 2, 1)
        )
        self.judge = nn.Sequential(nn.Linear(2 * channels + 1, 64), nn.ReLU(), nn.Linear(64, 2))

    def forward(self, regions: Tensor, detail: Tensor) -> Bilayer:
        """`detail` has twice the cells of `regions`, and keeps the leaf's edge sharp."""
        regions = regions + self.position.to(regions.dtype)
        upper = None if self.occluder_layer is None else self.occluder_layer(regions)
        occluder = None if self.occluder_out is None else self.occluder_out(upper)
        lower = self.occludee_layer(regions if upper is None else regions + upper)
        occludee = self.occludee_out(self.enlarge(lower) + detail)

        mask = occludee[:, :1].detach().sigmoid()
        inside = nn.functional.avg_pool2d(mask, 2)
        area = inside.mean((2, 3)) + 0.01
        doubt = (mask * (1 - mask)).mean((2, 3)) / area * 10
        summary = [lower.mean((2, 3)), ((lower + regions) * inside).mean((2, 3)) / area, doubt]
        quality, cotyledon = self.judge(torch.cat(summary, 1)).unbind(1)
        return Bilayer(occluder, occludee, quality, cotyledon)


def _layer(config: BCNetConfig) -> nn.Sequential:
    channels, convs = config.mask_channels, config.mask_convs
    return nn.Sequential(
        *(conv_block(channels, channels, dilation=2) for _ in range(convs)),
        NonLocal(channels, config.key_pooling),
        *(conv_block(channels, channels) for _ in range(convs)),
    )
