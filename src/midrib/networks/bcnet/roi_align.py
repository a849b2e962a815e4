"""Aligned RoIAlign with one sample to a cell."""

import torch
from torch import Tensor, nn


def roi_align(features: Tensor, stride: int, images: Tensor, boxes: Tensor, cells: int) -> Tensor:
    """Samples each corner box from its image's map, giving (boxes, channels, cells, cells)."""
    if torch.onnx.is_in_onnx_export():
        return torch.onnx.ops.symbolic(
            "RoiAlign",
            (features, boxes, images.long()),
            {
                "output_height": cells,
                "output_width": cells,
                "sampling_ratio": 1,
                "spatial_scale": 1 / stride,
            },
            dtype=features.dtype,
            shape=(boxes.shape[0], features.shape[1], cells, cells),
        )
    # On a CPU, this trains faster than torchvision's operator, which it equals.
    batch, channels, height, width = features.shape
    steps = (torch.arange(cells, device=boxes.device) + 0.5) / cells
    x, y = (torch.lerp(boxes[:, [k]], boxes[:, [k + 2]], steps) / stride for k in (0, 1))
    x, y = x[:, None], y[..., None]
    inside = (x >= -0.5) & (x <= width + 0.5) & (y >= -0.5) & (y <= height + 0.5)
    # The maps are stacked into one tall map, so that one call serves every image.
    tall = features.float().transpose(0, 1).flatten(1, 2)[None]
    x = x.clamp(0.5, width - 0.5) / width
    y = (y.clamp(0.5, height - 0.5) / height + images[:, None, None]) / batch
    grid = (2 * torch.stack(torch.broadcast_tensors(x, y), -1) - 1).where(inside[..., None], -3)
    samples = nn.functional.grid_sample(tall, grid.flatten(0, 1)[None], align_corners=False)
    regions = samples[0].reshape(channels, -1, cells, cells).transpose(0, 1)
    return regions.to(features.dtype).contiguous(memory_format=torch.channels_last)
