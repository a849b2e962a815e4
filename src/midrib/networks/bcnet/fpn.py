"""The feature pyramid."""

from torch import Tensor, nn

from midrib.networks.bcnet.dilated_fusion import DilatedFusion
from midrib.networks.layers import conv_block, doubled


class FeaturePyramid(nn.Module):
    """P3 to P5 from the backbone's C3 to C5, and any higher level from the one below it."""

    def __init__(
        self, inputs: list[int], channels: int, levels: int, dilations: tuple[int, ...]
    ) -> None:
        super().__init__()
        self.lateral = nn.ModuleList(conv_block(count, channels, 1) for count in inputs)
        self.smooth = nn.ModuleList(conv_block(channels, channels) for _ in inputs)
        self.higher = nn.ModuleList(
            conv_block(channels, channels, stride=2) for _ in range(levels - len(inputs))
        )
        self.fusions = nn.ModuleList(DilatedFusion(channels, dilations) for _ in range(levels))

    def forward(self, stages: list[Tensor]) -> list[Tensor]:
        pyramid: list[Tensor] = []
        for index in reversed(range(len(stages))):
            merged = self.lateral[index](stages[index])
            if pyramid:
                merged = merged + doubled(pyramid[0])
            pyramid.insert(0, self.smooth[index](merged))
        for step in self.higher:
            pyramid.append(step(pyramid[-1]))
        return [fuse(level) for fuse, level in zip(self.fusions, pyramid, strict=True)]
