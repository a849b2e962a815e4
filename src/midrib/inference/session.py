"""An ONNX graph, loaded."""

import hashlib
import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import

import onnxruntime

from midrib.core.arrays import Array
from midrib.core.errors import MidribError


class Session:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("MIDRIB_THREADS", 0))
        # Several sessions take turns; a spinning idle one would hold up the busy one.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self.graph = path.read_bytes()
            self._session = onnxruntime.InferenceSession(
                self.graph, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise MidribError(f"Can't load the model file {path}: {error}") from error

    def __call__(self, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs


def fingerprint(*sessions: Session) -> str:
    """The first 16 hex digits of the SHA-256 of the graphs."""
    return hashlib.sha256(b"".join(session.graph for session in sessions)).hexdigest()[:16]
