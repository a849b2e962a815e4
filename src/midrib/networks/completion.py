"""Guesses a leaf's hidden part from its outline and its neighbours'. The papers have none."""

import torch
from torch import Tensor, nn

from midrib.networks.layers import conv_block, doubled


class Completion(nn.Module):
    """It sees masks alone, so it serves any leaf model and any crop."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = conv_block(3, 12, stride=2)
        self.middle = nn.Sequential(conv_block(12, 32, stride=2), conv_block(32, 32))
        self.coarse = nn.Sequential(
            conv_block(32, 64, stride=2),
            *(conv_block(64, 64, dilation=dilation) for dilation in (1, 2, 1)),
            conv_block(64, 32, 1),
        )
        self.up_middle = nn.Sequential(conv_block(32, 32), conv_block(32, 12, 1))
        self.up_fine = nn.Sequential(conv_block(12, 12), nn.ConvTranspose2d(12, 1, 2, 2))

    def forward(self, crops: Tensor) -> Tensor:
        """Logits (batch, side, side), from uint8 (batch, side, side, 3): leaf, others, photo."""
        fine = self.fine(crops.permute(0, 3, 1, 2).to(torch.float32) / 255)
        middle = self.middle(fine)
        middle = self.up_middle(middle + doubled(self.coarse(middle)))
        logits: Tensor = self.up_fine(fine + doubled(middle))
        return logits[:, 0]
