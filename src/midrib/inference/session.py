"""An ONNX graph, loaded."""

import hashlib
import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import

import onnxruntime

from midrib.core.arrays import Array
from midrib.core.device import DEVICE_VARIABLE, Device
from midrib.core.errors import MidribError
from midrib.inference.card import Card

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
# The default search tries every kernel again for each new size of input.
CUDA_OPTIONS = {"cudnn_conv_algo_search": "HEURISTIC"}


def device() -> Device:
    if (name := os.environ.get(DEVICE_VARIABLE) or Device.CPU) not in list(Device):
        raise MidribError(f"{DEVICE_VARIABLE} must be {' or '.join(Device)}, not '{name}'.")
    return Device(name)


class Session:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("MIDRIB_THREADS", 0))
        # Several sessions take turns; a spinning idle one would hold up the busy one.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        on_gpu = device() is Device.CUDA
        providers = [_cuda(), CPU] if on_gpu else [CPU]
        try:
            graph = path.read_bytes()
            self.digest = hashlib.sha256(graph).digest()
            self._session = onnxruntime.InferenceSession(graph, options, providers=providers)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise MidribError(f"Can't load the model file {path}: {error}") from error
        if on_gpu and CUDA not in self._session.get_providers():  # it falls back with a warning
            raise MidribError("CUDA did not start: check the GPU, its driver, CUDA and cuDNN.")

    def __call__(self, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs


def _cuda() -> tuple[str, dict[str, str]]:
    if CUDA not in onnxruntime.get_available_providers():
        raise MidribError(
            "This ONNX Runtime has no CUDA provider. Use the CPU, or replace it: "
            "pip uninstall onnxruntime && pip install 'onnxruntime-gpu[cuda,cudnn]'"
        )
    onnxruntime.preload_dlls()  # finds the CUDA libraries that pip installed
    return CUDA, CUDA_OPTIONS


def fingerprint(card: Card, *sessions: Session) -> str:
    """16 hex digits that change with a model's graphs or preprocessing."""
    parts = [card.preprocessing.model_dump_json().encode(), *(s.digest for s in sessions)]
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
