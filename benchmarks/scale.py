"""Time and memory of `midrib leaves` on 1,000 photos, and on ten times as many."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

SIDE_PX = 96  # small, so that what grows with the count is not hidden by the networks
CANOPY = Path(__file__).parents[1] / "examples/rendered-canopy.jpg"

if __name__ == "__main__":
    canopy = Image.open(CANOPY).convert("RGB")
    for count in (1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(count):
                x, y = number % 25 * 20, number % 19 * 20
                canopy.crop((x, y, x + SIDE_PX, y + SIDE_PX)).save(f"{folder}/{number}.jpg")
            words = "leaves", folder, "--out", f"{folder}/out", "--model", "fast", "--no-overlays"
            started = time.monotonic()
            job = subprocess.Popen([Path(sys.executable).with_name("midrib"), *words])
            _, status, usage = os.wait4(job.pid, 0)
            assert status == 0
            seconds, peak_mb = round(time.monotonic() - started), usage.ru_maxrss // 1000
            print(json.dumps({"photos": count, "seconds": seconds, "peak_mb": peak_mb}), flush=True)
