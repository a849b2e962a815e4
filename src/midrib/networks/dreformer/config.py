"""Sizes of a DRE-Former, and the switches for its ablations."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class DREFormerConfig:
    side_px: int = 128
    stem_channels: int = 16  # at stride 2
    stage_channels: tuple[int, int, int] = (32, 64, 96)  # at strides 4, 8 and 16
    stage_blocks: tuple[int, int, int] = (1, 1, 2)
    bottleneck: int = 2  # a block's outer channels over its inner ones
    regions: int = 16
    width: int = 96
    heads: int = 4
    layers: int = 2
    mlp_width: int = 192
    decoder_channels: tuple[int, int, int] = (48, 32, 16)  # at strides 8, 4 and 2
    # With these three off it is a TransUNet.
    dn: bool = True
    region_transformer: bool = True
    scf: bool = True
    attention: Literal["nec", "se", "eca", "cbam"] = "nec"  # of a DN block
