"""Leaf-level vision for greenhouses: leaves, veins and cotyledon cuts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from midrib.api import find_leaves as find_leaves
    from midrib.api import find_veins as find_veins
    from midrib.api import plan_cuts as plan_cuts
    from midrib.core.camera import Camera as Camera
    from midrib.core.errors import MidribError as MidribError
    from midrib.core.errors import UnreadablePhoto as UnreadablePhoto

__version__ = "0.1.0"

# Loaded on first use, so that `midrib --help` and training don't import ONNX Runtime.
_HOMES = {
    "find_leaves": "api",
    "find_veins": "api",
    "plan_cuts": "api",
    "Camera": "core.camera",
    "MidribError": "core.errors",
    "UnreadablePhoto": "core.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'midrib' has no attribute '{name}'")
    return getattr(import_module(f"midrib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
