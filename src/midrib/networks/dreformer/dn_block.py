"""The encoder's DN block."""

from torch import Tensor, nn

from midrib.networks.dreformer.dfc import DynamicFrequencyConv
from midrib.networks.dreformer.nec import NormalizedEfficientConv
from midrib.networks.layers import conv_block


class DNBlock(nn.Module):
    """A residual bottleneck with DFC as its 3x3 convolution and NEC as its last."""

    def __init__(self, channels: int, inner: int, side: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            conv_block(channels, inner, 1),
            DynamicFrequencyConv(inner, side),
            NormalizedEfficientConv(inner, channels),
        )

    def forward(self, features: Tensor) -> Tensor:  # (batch, channels, side, side)
        return nn.functional.relu(features + self.branch(features))
