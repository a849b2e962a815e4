"""The encoder's DN block."""

from timm.layers.eca import EcaModule
from torch import Tensor, nn

from midrib.networks.bcnet.cbam import CBAM
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.dfc import DynamicFrequencyConv
from midrib.networks.dreformer.nec import NormalizedEfficientConv
from midrib.networks.layers import conv_block

OTHER_ATTENTION = {"eca": EcaModule, "cbam": CBAM}


class DNBlock(nn.Module):
    """A residual bottleneck with DFC as its 3x3 convolution and NEC as its last."""

    def __init__(self, channels: int, side: int, config: DREFormerConfig) -> None:
        super().__init__()
        inner = channels // config.bottleneck
        self.branch = nn.Sequential(
            conv_block(channels, inner, 1),
            DynamicFrequencyConv(inner, side) if config.dn else conv_block(inner, inner),
            _widening(inner, channels, config),
        )

    def forward(self, features: Tensor) -> Tensor:  # (batch, channels, side, side)
        return nn.functional.relu(features + self.branch(features))


def _widening(inner: int, channels: int, config: DREFormerConfig) -> nn.Module:
    if config.dn and config.attention not in OTHER_ATTENTION:
        return NormalizedEfficientConv(inner, channels, normalised=config.attention == "nec")
    plain = conv_block(inner, channels, 1)[:-1]
    return plain.append(OTHER_ATTENTION[config.attention](channels)) if config.dn else plain
