"""Runs the `midrib` command."""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MIDRIB = Path(sys.executable).with_name("midrib")


def command(*words: object, out: Path | None = None) -> None:
    """Without `out`, its results are thrown away."""
    with tempfile.TemporaryDirectory() as scratch:
        line = [MIDRIB, *words, "--out", out or f"{scratch}/out"]
        subprocess.run(list(map(str, line)), check=True, capture_output=True)


@contextmanager
def server(*words: object) -> Iterator[int]:
    """Its port, on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    line = list(map(str, [MIDRIB, *words, "--port", port]))
    with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            yield port
        finally:
            process.kill()
