"""Improved BCNet, put together."""

from collections.abc import Sequence
from typing import NamedTuple

import timm
import torch
from torch import Tensor, nn

from midrib.geometry.windows import MASK_WINDOW, enlarged
from midrib.networks.bcnet import sam_encoder
from midrib.networks.bcnet.bilayer import Bilayer, BilayerHead
from midrib.networks.bcnet.cbam import CBAM
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.fcos import Detections, FCOSHead
from midrib.networks.bcnet.fpn import FeaturePyramid
from midrib.networks.bcnet.roi_align import roi_align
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
        self.backbone, (c2, *stages) = _backbone(config.backbone, pretrained)
        self.cbam = CBAM(stages[-1]) if config.cbam else nn.Identity()
        self.pyramid = FeaturePyramid(
            stages, config.pyramid_channels, config.levels, config.dilations
        )
        self.fcos = FCOSHead(config)
        self.coarse = conv_block(config.pyramid_channels, config.mask_channels, 1)
        self.detail_from_c2 = conv_block(c2, config.detail_channels)
        self.detail_from_p3 = nn.Conv2d(config.pyramid_channels, config.detail_channels, 1)
        self.bilayer = BilayerHead(config)

    def forward(self, images: Tensor) -> tuple[Detections, MaskFeatures]:
        """`images` is uint8 RGB, (batch, height, width, 3), with sides divisible by 32."""
        return self.detect(*self.encode(images))

    def encode(self, images: Tensor) -> list[Tensor]:
        mean = torch.tensor(IMAGENET_MEAN, device=images.device)[:, None, None]
        normal = (images.permute(0, 3, 1, 2) - mean) / IMAGENET_SPREAD
        stages: list[Tensor] = self.backbone(normal.to(next(self.backbone.parameters()).dtype))
        return stages

    def detect(
        self, c2: Tensor, c3: Tensor, c4: Tensor, c5: Tensor
    ) -> tuple[Detections, MaskFeatures]:
        pyramid = self.pyramid([c3, c4, self.cbam(c5)])
        detail = self.detail_from_c2(c2) + doubled(self.detail_from_p3(pyramid[0]))
        return self.fcos(pyramid), MaskFeatures(self.coarse(pyramid[0]), detail)

    def segment(self, features: MaskFeatures, regions: Tensor) -> Bilayer:
        cells = self.config.roi_cells
        coarse = _look(features.coarse, COARSE_STRIDE, regions, cells)
        detail = _look(features.detail, DETAIL_STRIDE, regions, 2 * cells)
        bilayer: Bilayer = self.bilayer(coarse, detail)
        return bilayer


def _backbone(name: str, pretrained: bool) -> tuple[nn.Module, Sequence[int]]:
    """A network that gives C2 to C5, and their channel counts."""
    if name == sam_encoder.NAME:
        return sam_encoder.SamEncoder(pretrained), sam_encoder.SamEncoder.channels
    network = timm.create_model(name, pretrained, features_only=True, out_indices=(1, 2, 3, 4))
    return network, network.feature_info.channels()  # type: ignore[union-attr,operator]


def _look(features: Tensor, stride: int, regions: Tensor, cells: int) -> Tensor:
    """RoIAlign of a window around each region."""
    return roi_align(features, stride, regions[:, 0], enlarged(regions[:, 1:], MASK_WINDOW), cells)
