"""Improved BCNet, put together."""

from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn

from midrib.geometry.windows import MASK_WINDOW, WHOLE_WINDOW, enlarged
from midrib.networks.bcnet.bilayer import Bilayer, BilayerHead
from midrib.networks.bcnet.cbam import CBAM
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.fcos import Detections, FCOSHead
from midrib.networks.bcnet.fpn import FeaturePyramid
from midrib.networks.bcnet.roi_align import roi_align
from midrib.networks.bcnet.whole_leaf import WholeLeafHead
from midrib.networks.layers import conv_block, doubled

IMAGENET_MEAN = (123.7, 116.3, 103.5)
IMAGENET_SPREAD = 57.6
COARSE_STRIDE, DETAIL_STRIDE = 8, 4


class MaskFeatures(NamedTuple):
    coarse: Tensor
    detail: Tensor


class BCNet(nn.Module):
    """Regions are rows of (image index, left, top, right, bottom)."""

    def __init__(self, config: BCNetConfig, pretrained: bool = False) -> None:
        super().__init__()
        self.config = config
        self.backbone = timm.create_model(
            config.backbone, pretrained, features_only=True, out_indices=(1, 2, 3, 4)
        )
        c2, *stages = self.backbone.feature_info.channels()  # type: ignore[union-attr,operator]
        self.cbam = CBAM(stages[-1])
        self.pyramid = FeaturePyramid(stages, config.pyramid_channels, config.levels)
        self.fcos = FCOSHead(config)
        self.coarse = conv_block(config.pyramid_channels, config.mask_channels, 1)
        self.detail_from_c2 = conv_block(c2, config.detail_channels)
        self.detail_from_p3 = nn.Conv2d(config.pyramid_channels, config.detail_channels, 1)
        self.bilayer = BilayerHead(config)
        self.whole_leaf = WholeLeafHead(config)

    def forward(self, images: Tensor) -> tuple[Detections, MaskFeatures]:
        """`images` is uint8 RGB, (batch, height, width, 3), with sides divisible by 32."""
        mean = torch.tensor(IMAGENET_MEAN, device=images.device)[:, None, None]
        c2, c3, c4, c5 = self.backbone((images.permute(0, 3, 1, 2) - mean) / IMAGENET_SPREAD)
        pyramid = self.pyramid([c3, c4, self.cbam(c5)])
        detail = self.detail_from_c2(c2) + doubled(self.detail_from_p3(pyramid[0]))
        return self.fcos(pyramid), MaskFeatures(self.coarse(pyramid[0]), detail)

    def segment(self, features: MaskFeatures, regions: Tensor) -> Bilayer:
        cells = self.config.roi_cells
        coarse = _look(features.coarse, COARSE_STRIDE, regions, MASK_WINDOW, cells)
        detail = _look(features.detail, DETAIL_STRIDE, regions, MASK_WINDOW, 2 * cells)
        bilayer: Bilayer = self.bilayer(coarse, detail)
        return bilayer

    def complete(self, features: MaskFeatures, regions: Tensor, visible: Tensor) -> Tensor:
        wide = _look(features.coarse, COARSE_STRIDE, regions, WHOLE_WINDOW, self.config.roi_cells)
        logits: Tensor = self.whole_leaf(wide, visible)
        return logits


def _look(features: Tensor, stride: int, regions: Tensor, window: float, cells: int) -> Tensor:
    """RoIAlign of a window around each region."""
    return roi_align(features, stride, regions[:, 0], enlarged(regions[:, 1:], window), cells)
