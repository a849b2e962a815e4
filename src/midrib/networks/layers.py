"""Small parts that both networks use."""

from torch import Tensor, nn
from torch.nn import functional


def conv_block(
    inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1
) -> nn.Sequential:
    padding = dilation * (kernel // 2)
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def channel_mlp(inputs: int, outputs: int, reduction: int = 16) -> nn.Sequential:
    """The bottleneck of a channel gate."""
    hidden = max(inputs // reduction, 8)
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def doubled(features: Tensor, mode: str = "nearest") -> Tensor:
    return functional.interpolate(features, scale_factor=2.0, mode=mode)


def tokens(features: Tensor) -> Tensor:
    """(batch, channels, height, width) to (batch, positions, channels)."""
    return features.permute(0, 2, 3, 1).flatten(1, 2)


def untokens(sequence: Tensor, like: Tensor) -> Tensor:
    """Undoes `tokens`, given a map of the same height and width."""
    return sequence.unflatten(1, like.shape[2:]).permute(0, 3, 1, 2)
