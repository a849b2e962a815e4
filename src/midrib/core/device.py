"""Where the networks run. It is set in the environment, so that workers inherit it."""

from enum import StrEnum

DEVICE_VARIABLE = "MIDRIB_DEVICE"


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"
