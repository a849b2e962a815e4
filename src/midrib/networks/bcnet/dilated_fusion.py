"""The dilated fusion that the cucumber paper announces and never specifies."""

from torch import Tensor, nn

from midrib.networks.layers import conv_block


class DilatedFusion(nn.Module):
    """Adds to a map the mean of parallel 3x3 convolutions that reach ever further."""

    def __init__(self, channels: int, dilations: tuple[int, ...]) -> None:
        super().__init__()
        self.branches = nn.ModuleList(conv_block(channels, channels, dilation=d) for d in dilations)

    def forward(self, features: Tensor) -> Tensor:  # (batch, channels, height, width)
        return sum((branch(features) / len(self.branches) for branch in self.branches), features)
