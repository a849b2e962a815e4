"""Ways to run the command."""

import csv
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from typer.testing import CliRunner

from midrib.cli.main import app

MIDRIB = Path(sys.executable).with_name("midrib")


def run(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


@contextmanager
def started(*words, port=None, **options):
    """A running program. With `port`, once it listens there."""
    with subprocess.Popen([str(word) for word in words], text=True, **options) as process:
        try:
            until(lambda: not port or process.poll() is not None or _is_open(port))
            yield process
        finally:
            process.kill()


def _is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
