"""Dynamic Frequency Convolution."""

import numpy as np
import torch
from torch import Tensor, nn

from midrib.networks.layers import channel_mlp, conv_block


class DynamicFrequencyConv(nn.Module):
    """A convolution whose channels are gated by the input's mean Fourier amplitude (Eq. 1)."""

    cosines: Tensor
    sines: Tensor

    def __init__(self, channels: int, side: int) -> None:
        super().__init__()
        self.conv = conv_block(channels, channels)
        self.gate = channel_mlp(channels, channels)
        # The orthonormal transform as matrices, which ONNX Runtime runs faster than an FFT.
        basis = np.fft.fft(np.eye(side), norm="ortho")
        self.register_buffer("cosines", torch.tensor(basis.real).float(), persistent=False)
        self.register_buffer("sines", torch.tensor(basis.imag).float(), persistent=False)

    def forward(self, features: Tensor) -> Tensor:  # (batch, channels, side, side)
        gate = self.gate(self.amplitude(features).mean((2, 3))).sigmoid()
        gated: Tensor = self.conv(features) * gate[..., None, None]
        return gated

    def amplitude(self, features: Tensor) -> Tensor:
        """|rfft2|, transposed."""
        half = len(self.cosines) // 2 + 1
        with torch.autocast(features.device.type, enabled=False):
            features = features.float().contiguous()
            real = (features @ self.cosines[:, :half]).transpose(2, 3).contiguous()
            imaginary = (features @ self.sines[:, :half]).transpose(2, 3).contiguous()
            power = (real @ self.cosines - imaginary @ self.sines).square()
            power = power + (real @ self.sines + imaginary @ self.cosines).square()
            return (power + 1e-6).sqrt()
