"""Normalized Efficient Convolution."""

from torch import Tensor, nn

from midrib.networks.layers import channel_mlp

GROUPS = 4


class NormalizedEfficientConv(nn.Module):
    """A 1x1 convolution, reweighted by its pooled channels (Eqs. 2-3).

    The equations are squeeze-excitation's. With `normalised`, the gate sees a group norm of them.
    """

    def __init__(self, inputs: int, outputs: int, normalised: bool) -> None:
        super().__init__()
        self.conv = nn.Sequential(
            nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs)
        )
        self.norm = nn.GroupNorm(GROUPS, outputs) if normalised else nn.Identity()
        self.gate = channel_mlp(outputs, outputs)

    def forward(self, features: Tensor) -> Tensor:  # (batch, channels, height, width)
        features = self.conv(features)
        gate: Tensor = self.gate(self.norm(features).mean((2, 3))).sigmoid()
        return features * gate[..., None, None]
