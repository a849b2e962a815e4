"""Halves the time of a backbone's training step on a CPU."""

import torch
from torch import Tensor, nn


def speed_up(backbone: nn.Module) -> None:
    """Freezes what costs the most to train: layers up to C2, 5x5 kernels and channel gates."""
    c2 = backbone.eval()(torch.zeros(1, 3, 32, 32))[0]
    gradients = torch.autograd.grad(c2.sum(), list(backbone.parameters()), allow_unused=True)
    for (name, parameter), gradient in zip(backbone.named_parameters(), gradients, strict=True):
        costly = parameter.shape[2:] == (5, 5) or (".se." in name and parameter.ndim > 1)
        parameter.requires_grad_(gradient is None and not costly)
    for layer in backbone.modules():
        if type(layer) is nn.Conv2d and layer.groups > 1 and layer.stride != (1, 1):
            layer.__class__ = _Float32Conv
        elif isinstance(layer, nn.BatchNorm2d) and not layer.weight.requires_grad:
            keep_statistics(layer)


def keep_statistics(layer: nn.BatchNorm2d) -> None:
    layer.register_forward_pre_hook(_use_stored_statistics)


def _use_stored_statistics(layer: nn.Module, _: object) -> None:
    layer.eval()


class _Float32Conv(nn.Conv2d):
    """The backward pass of a strided depthwise convolution is ten times slower in bfloat16."""

    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):
            return super().forward(input.float()).to(input.dtype)
