"""Guesses a leaf's hidden part from a crop around it. The papers have none."""

import torch
from torch import Tensor, nn

from midrib.networks.layers import conv_block, doubled

CHANNELS = 16, 32, 64, 128  # at strides 2 to 16


class Completion(nn.Module):
    """A U-Net. The photo shows whose edge lies on top, and the outlines how far the leaf goes."""

    def __init__(self) -> None:
        super().__init__()
        fine, *wider = CHANNELS
        pairs = list(zip(CHANNELS, wider, strict=False))
        self.stem = conv_block(6, fine, stride=2)
        self.downs = nn.ModuleList(conv_block(few, many, stride=2) for few, many in pairs)
        self.encoders = nn.ModuleList(conv_block(count, count) for count in wider)
        self.decoders = nn.ModuleList(conv_block(count, count) for count in wider)
        self.ups = nn.ModuleList(conv_block(many, few, 1) for few, many in pairs)
        self.out = nn.Sequential(conv_block(fine, 8), nn.ConvTranspose2d(8, 2, 2, 2))

    def forward(self, crops: Tensor) -> Tensor:
        """Logits (batch, 2, side, side) of the hidden part and of the whole leaf.

        `crops` is uint8 (batch, side, side, 6): RGB, the leaf, other leaves, and the photo.
        """
        features = self.stem(crops.permute(0, 3, 1, 2).to(torch.float32) / 255)
        skips = []
        for down, encoder in zip(self.downs, self.encoders, strict=True):
            skips.append(features)
            features = down(features)
            features = features + encoder(features)
        for decoder, up in zip(self.decoders[::-1], self.ups[::-1], strict=True):
            features = skips.pop() + doubled(up(features + decoder(features)))
        logits: Tensor = self.out(features)
        return logits
