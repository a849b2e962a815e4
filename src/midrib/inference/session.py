"""An ONNX graph, loaded."""

import hashlib
import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import

import onnxruntime

from midrib.core.arrays import Array
from midrib.core.errors import MidribError
from midrib.inference.card import Card


class Session:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("MIDRIB_THREADS", 0))
        # Several sessions take turns; a spinning idle one would hold up the busy one.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            graph = path.read_bytes()
            self.digest = hashlib.sha256(graph).digest()
            self._session = onnxruntime.InferenceSession(
                graph, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise MidribError(f"Can't load the model file {path}: {error}") from error

    def __call__(self, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs


def fingerprint(card: Card, *sessions: Session) -> str:
    """16 hex digits that change with a model's graphs or preprocessing."""
    parts = [card.preprocessing.model_dump_json().encode(), *(s.digest for s in sessions)]
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
