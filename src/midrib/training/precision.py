"""Whether this machine trains faster in bfloat16."""

from functools import cache, partial
from timeit import repeat

import torch


@cache
def fastest_precision() -> str:
    """As Accelerate names it. A CPU that only emulates bfloat16 is many times slower in it."""
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "no"
    return "bf16" if _seconds(torch.bfloat16) < _seconds(torch.float32) else "no"


def _seconds(dtype: torch.dtype) -> float:
    matrix = torch.ones(384, 384, dtype=dtype)
    return min(repeat(partial(torch.mm, matrix, matrix), number=1, repeat=7))
