"""Sizes of a BCNet, and the switches for its ablations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BCNetConfig:
    backbone: str = "mobilenetv3_large_100.ra_in1k"  # a timm name, or sam_encoder.NAME
    pyramid_channels: int = 64
    levels: int = 3  # from P3 up
    tower_convs: int = 2
    roi_cells: int = 16  # masks have twice as many
    mask_channels: int = 48
    mask_convs: int = 1  # on each side of a layer's non-local block
    key_pooling: int = 2  # the non-local block attends to blocks of this many cells a side
    detail_channels: int = 16
    cbam: bool = True
    bilayer: bool = True  # otherwise the leaf's own layer alone
    varifocal: bool = True  # otherwise focal loss
    dilations: tuple[int, ...] = ()  # of the fusion after each pyramid level

    @property
    def strides(self) -> list[int]:
        return [8 * 2**level for level in range(self.levels)]
