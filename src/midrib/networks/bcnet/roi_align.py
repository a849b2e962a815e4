"""RoIAlign with one sample to a cell."""

import torch
from torch import Tensor, nn


def roi_align(features: Tensor, stride: int, images: Tensor, boxes: Tensor, cells: int) -> Tensor:
    """Samples a grid over each corner box, from the map of its image: (boxes, channels, cells, cells).

    It equals torchvision's aligned RoIAlign inside the map, and trains faster on a CPU.
    """
    batch, _, height, width = features.shape
    steps = (torch.arange(cells, device=boxes.device) + 0.5) / cells
    x, y = (torch.lerp(boxes[:, [k]], boxes[:, [k + 2]], steps) / stride for k in (0, 1))
    # The maps are stacked into one tall map, so that one call serves every image.
    tall = features.float().transpose(0, 1).flatten(1, 2)[None]
    y = (y.clamp(min=0.5) - height).clamp(max=-0.5) + (images[:, None] + 1) * height
    grid = torch.stack(
        torch.broadcast_tensors(x[:, None] / width, y[..., None] / (batch * height)), -1
    )
    samples = nn.functional.grid_sample(
        tall, 2 * grid.flatten(0, 1)[None] - 1, padding_mode="border", align_corners=False
    )
    regions = samples[0].reshape(features.shape[1], -1, cells, cells).transpose(0, 1)
    return regions.to(features.dtype).contiguous(memory_format=torch.channels_last)
