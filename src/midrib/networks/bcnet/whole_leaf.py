"""The head that completes a partly hidden leaf. The paper has none."""

import torch
from torch import Tensor, nn

from midrib.geometry.windows import MASK_WINDOW, WHOLE_WINDOW
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.layers import conv_block


class WholeLeafHead(nn.Module):
    """Sees a wider window than the bilayer head, as a hidden part lies outside the leaf's box."""

    def __init__(self, config: BCNetConfig) -> None:
        super().__init__()
        channels = config.mask_channels * 2 // 3
        self.margin = round(config.roi_cells * (WHOLE_WINDOW / MASK_WINDOW - 1))
        self.cells = config.roi_cells
        self.layers = nn.Sequential(
            conv_block(config.mask_channels + 1, channels, 1),
            *(conv_block(channels, channels, dilation=dilation) for dilation in (1, 3, 2)),
            nn.ConvTranspose2d(channels, 2, 2, 2),
        )

    def forward(self, regions: Tensor, visible: Tensor) -> Tensor:
        """Logits (regions, 2, side, side) of the whole leaf and of the leaves that lie on it."""
        visible = nn.functional.pad(visible, [self.margin] * 4)
        visible = nn.functional.interpolate(visible, (self.cells,) * 2, mode="bilinear")
        logits: Tensor = self.layers(torch.cat([regions, (4 * visible).to(regions.dtype)], 1))
        return logits
