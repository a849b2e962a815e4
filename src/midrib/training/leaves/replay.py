"""Lets several steps share the cost of a frozen backbone."""

import copy
from collections import deque
from dataclasses import replace

import numpy as np
import torch
from numpy.random import Generator

from midrib.networks.bcnet.model import BCNet
from midrib.training.leaves.crops import Crop, Crops
from midrib.training.precision import fastest_precision

STAGES = "c2", "c3", "c4", "c5"
FRESH_SHARE = 3 / 8
MEMORY_CROPS = 1500  # about 3 GB


class Replay:
    """Supplies crops that are already encoded: a few new ones, and the rest from memory."""

    def __init__(self, crops: Crops, network: BCNet) -> None:
        dtype = torch.bfloat16 if fastest_precision() == "bf16" else torch.float32
        self._crops, self._network = crops, copy.deepcopy(network).to(dtype)
        self._memory: deque[Crop] = deque(maxlen=MEMORY_CROPS)

    def __call__(self, rng: Generator, count: int) -> list[Crop]:
        old = min(int(count * (1 - FRESH_SHARE)), len(self._memory) // count)
        seen = [self._memory[index] for index in rng.choice(len(self._memory), old, False)]
        fresh = self._encoded(self._crops(rng, count - old))
        self._memory += fresh
        return fresh + seen

    @torch.no_grad()
    def _encoded(self, crops: list[Crop]) -> list[Crop]:
        images = torch.from_numpy(np.stack([crop.arrays["image"] for crop in crops]))
        stages = [s.permute(0, 2, 3, 1).half().numpy() for s in self._network.encode(images)]
        return [
            replace(crop, arrays=crop.arrays | dict(zip(STAGES, own, strict=True)))
            for crop, *own in zip(crops, *stages, strict=True)
        ]
