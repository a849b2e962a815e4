"""SAM 2.1's image encoder (Hiera) as a frozen backbone.

timm has it too, but with free image sizes its graph takes minutes to export and runs slowly.
"""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

NAME = "facebook/sam2.1-hiera-tiny"
HEAD_CHANNELS = 96
# Each block's channels, and the side of its attention window in cells; 0 is the whole image.
BLOCKS = [(96, 8), (192, 8), (192, 4), (384, 4), *[(384, 14), (384, 0)] * 3]
STAGE_ENDS = (0, 2, 9)
POSITION_CELLS = 7


class SamEncoder(nn.Module):
    """Its features already tell objects apart, and left frozen they do so on any crop.

    The fourth stage holds half of the weights, so a pooled C4 stands in for it.
    """

    channels = (96, 192, 384, 384)

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        first, window = BLOCKS[0]
        self.patch_embed = nn.ModuleDict({"projection": nn.Conv2d(3, first, 7, 4, 3)})
        self.pos_embed = nn.Parameter(torch.zeros(1, first, POSITION_CELLS, POSITION_CELLS))
        self.pos_embed_window = nn.Parameter(torch.zeros(1, first, window, window))
        inputs = [first, *(channels for channels, _ in BLOCKS)]
        self.blocks = nn.ModuleList(Block(i, *b) for i, b in zip(inputs, BLOCKS, strict=False))
        if pretrained:
            weights = load_file(hf_hub_download(NAME, "model.safetensors"))
            prefix = "vision_encoder.backbone."
            self.load_state_dict({name: weights[prefix + name] for name in self.state_dict()})
        for name, layer in list(self.named_modules()):
            if isinstance(layer, nn.Linear):
                self.set_submodule(name, ByteLinear(layer))
        self.requires_grad_(False)

    def forward(self, images: Tensor) -> list[Tensor]:  # (batch, 3, height, width)
        features = self.patch_embed["projection"](images)
        features = (features + self._position(*features.shape[2:])).permute(0, 2, 3, 1)
        stages = []
        for index, block in enumerate(self.blocks):
            features = block(features)
            if index in STAGE_ENDS:
                stages.append(torch.layer_norm(features, features.shape[3:]).permute(0, 3, 1, 2))
        return [*stages, functional.avg_pool2d(stages[-1], 2)]

    def _position(self, rows: int, columns: int) -> Tensor:
        """A bicubic enlargement, done as two matrix products, plus a tiled pattern."""
        unit = torch.eye(POSITION_CELLS).to(self.pos_embed)[None, None]
        down, across = (
            functional.interpolate(unit, (cells, POSITION_CELLS), mode="bicubic")[0, 0]
            for cells in (rows, columns)
        )
        window = self.pos_embed_window.shape[2]
        tiled = self.pos_embed_window.repeat(1, 1, rows // window, columns // window)
        return down @ self.pos_embed @ across.T + tiled


class Block(nn.Module):
    """A transformer block on (batch, rows, columns, channels). One that widens halves the map."""

    def __init__(self, inputs: int, outputs: int, window: int) -> None:
        super().__init__()
        self.window = window
        self.layer_norm1, self.layer_norm2 = nn.LayerNorm(inputs), nn.LayerNorm(outputs)
        self.proj = nn.Linear(inputs, outputs) if outputs > inputs else None
        self.attn = nn.ModuleDict(
            {"qkv": nn.Linear(inputs, 3 * outputs), "proj": nn.Linear(outputs, outputs)}
        )
        self.mlp = nn.ModuleDict(
            {
                "proj_in": nn.Linear(outputs, 4 * outputs),
                "proj_out": nn.Linear(4 * outputs, outputs),
            }
        )

    def forward(self, features: Tensor) -> Tensor:
        normal = self.layer_norm1(features)
        if self.proj:
            features = _halved(self.proj(normal))
        attended = self._attend(normal)
        rows, columns = (torch.arange(size, device=normal.device) for size in features.shape[1:3])
        if self.window and not self.proj:  # drops the padding
            attended = attended.index_select(1, rows).index_select(2, columns)
        features = features + self.attn["proj"](attended)
        hidden = functional.gelu(self.mlp["proj_in"](self.layer_norm2(features)))
        mixed: Tensor = self.mlp["proj_out"](hidden)
        return features + mixed

    def _attend(self, features: Tensor) -> Tensor:
        batch, rows, columns, _ = features.shape
        height, width = (self.window, self.window) if self.window else (rows, columns)
        down, across = (rows + height - 1) // height, (columns + width - 1) // width
        if not self.window:
            down = across = 1
        features = functional.pad(
            features, (0, 0, 0, across * width - columns, 0, down * height - rows)
        )
        windows = features.reshape(batch * down, height, across, width, -1).transpose(1, 2)
        query, key, value = self.attn["qkv"](windows.flatten(0, 1)).chunk(3, -1)
        if self.proj:
            query = _halved(query)
        heads = (
            part.flatten(1, 2).unflatten(2, (-1, HEAD_CHANNELS)).transpose(1, 2)
            for part in (query, key, value)
        )
        attended = functional.scaled_dot_product_attention(*heads).transpose(1, 2)
        _, height, width, channels = query.shape
        windows = attended.reshape(batch * down, across, height, width, channels).transpose(1, 2)
        return windows.reshape(batch, down * height, across * width, channels)


class ByteLinear(nn.Module):
    """A frozen linear layer that takes a byte for each weight on disk."""

    steps: Tensor
    step_size: Tensor

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach()
        self.register_buffer("step_size", weight.abs().amax(1) / 127)
        self.register_buffer("steps", (weight.T / self.step_size).round().to(torch.int8))
        self.bias = layer.bias

    def forward(self, features: Tensor) -> Tensor:
        weight = self.steps * self.step_size
        flat = torch.addmm(self.bias, features.reshape(-1, len(weight)), weight)
        return flat.view(*features.shape[:-1], len(self.bias))


def _halved(features: Tensor) -> Tensor:
    return functional.max_pool2d(features.permute(0, 3, 1, 2), 2).permute(0, 2, 3, 1)
