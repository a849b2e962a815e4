"""Prints the timings of docs/performance.md."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import midrib
from midrib.geometry.affine import resize
from midrib.io.photos import read_frame

EXAMPLES = Path(__file__).parents[1] / "examples"
SIZES = [(640, 480), (4000, 3000)]
JOBS = {
    "find_leaves, fast": ("canopy", partial(midrib.find_leaves, model="fast")),
    "find_leaves, thorough": ("canopy", midrib.find_leaves),
    "find_veins": ("canopy", midrib.find_veins),
    "plan_cuts": ("tray", midrib.plan_cuts),
}


def milliseconds(job: Callable[[], object], runs: int = 7) -> int:
    """The median, after one run to warm up."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return round(1000 * median(times[1:]))


if __name__ == "__main__":
    for name, (scene, job) in JOBS.items():
        photo = read_frame(EXAMPLES / f"rendered-{scene}.jpg").pixels
        print(name, {size: milliseconds(partial(job, resize(photo, size))) for size in SIZES})
    command = Path(sys.executable).with_name("midrib")
    with tempfile.TemporaryDirectory() as out:
        for words in (["--help"], ["cut", EXAMPLES / "rendered-tray.jpg", "--out", out]):
            run = partial(subprocess.run, [command, *words], check=True, capture_output=True)
            print("midrib", words[0], milliseconds(run, 3))
