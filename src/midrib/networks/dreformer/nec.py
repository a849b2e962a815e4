"""Normalized Efficient Convolution."""

from torch import Tensor, nn

from midrib.networks.layers import channel_mlp


class NormalizedEfficientConv(nn.Module):
    """A normalised 1x1 convolution, reweighted by its pooled channels (Eqs. 2-3)."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv = nn.Sequential(
            nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs)
        )
        self.gate = channel_mlp(outputs, outputs)

    def forward(self, features: Tensor) -> Tensor:  # (batch, channels, height, width)
        features = self.conv(features)
        gate: Tensor = self.gate(features.mean((2, 3))).sigmoid()
        return features * gate[..., None, None]
