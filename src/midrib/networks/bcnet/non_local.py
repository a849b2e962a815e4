"""BCNet's graph convolution."""

from torch import Tensor, nn

from midrib.networks.layers import tokens, untokens


class NonLocal(nn.Module):
    """Every cell of a region attends to the whole region."""

    def __init__(self, channels: int, key_pooling: int) -> None:
        super().__init__()
        self.query = nn.Linear(channels, channels, bias=False)
        self.pool = nn.AvgPool2d(key_pooling)
        self.key_value = nn.Linear(channels, 2 * channels, bias=False)
        self.mix = nn.Sequential(nn.Conv2d(channels, channels, 1), nn.BatchNorm2d(channels))
        nn.init.constant_(self.mix[1].weight, 0.1)  # type: ignore[arg-type]

    def forward(self, features: Tensor) -> Tensor:  # (regions, channels, cells, cells)
        key, value = self.key_value(tokens(self.pool(features))).chunk(2, -1)
        # The query's weights are applied to the keys, as those are fewer.
        probes = key @ (self.query.weight * key.shape[2] ** -0.5)
        affinity = tokens(features) @ probes.transpose(1, 2)
        attended = affinity.softmax(-1) @ value
        mixed: Tensor = self.mix(untokens(attended, features))
        return features + mixed
