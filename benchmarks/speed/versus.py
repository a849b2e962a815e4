"""midrib beside its peers."""

import json
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import frames
import numpy as np
from running import MIDRIB, command
from timing import milliseconds

import midrib

PEERS = "ultralytics", "segmentation-models-pytorch", "onnx", "onnxruntime"
PHOTOS = 100
# Linux's own count of the peak; getrusage would start from the parent's.
PEAK_MEMORY = """
import sys, numpy, midrib
midrib.find_leaves(numpy.load(sys.argv[1]), model="fast")
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) // 1000)
"""


def rows(work: Path) -> Iterator[tuple]:
    fast = partial(midrib.find_leaves, model="fast")
    (small, large), tray = frames.canopies(), frames.tray()
    np.save(work / "small.npy", small)
    np.save(work / "large.npy", large)
    cuts = partial(midrib.plan_cuts, tray.image, depth=tray.depth, camera=tray.camera)
    few, many, plan = len(fast(small)), len(fast(large)), cuts()
    theirs = _peers(work, few, many)

    def beside(title: str, ours: float, peer: str) -> tuple:
        return title, round(ours), peer, theirs[peer], f"{theirs[peer] / ours:.2f}"

    yield beside(f"{few} leaves at 640x480", milliseconds(partial(fast, small), 15), "yolo small")
    yield beside(f"{many} leaves at 12 MP", milliseconds(partial(fast, large), 3), "yolo large")
    cuts_ms = milliseconds(cuts, 15)
    for peer in ("mobile unet", "vgg unet"):
        yield beside(f"{len(plan.cuts)} cuts among {len(plan.leaves)} leaves", cuts_ms, peer)
    photos = frames.save_photos(small, PHOTOS, work / "photos")
    for words in (["--no-overlays"], []):
        job = partial(command, "leaves", photos, "--model", "fast", *words)
        each_ms = milliseconds(job, 1, warm_up=False) / PHOTOS
        yield beside(f"A photo of a folder {' '.join(words)}", each_ms, "yolo network")

    yield "`find_leaves`, `thorough`", milliseconds(partial(midrib.find_leaves, small), 3)
    yield "`--help`", milliseconds(partial(subprocess.check_output, [MIDRIB, "--help"]))
    photo, *_ = frames.save_rgbd(tray, work / "line")
    yield "`midrib cut`, one photo", milliseconds(partial(command, "cut", photo), 5)
    one = partial(command, "leaves", photos / "0.jpg")
    yield "`midrib leaves`, one photo", milliseconds(one, 3)
    yield "The same with `fast`", milliseconds(partial(one, "--model", "fast"), 3)
    if sys.platform == "linux":
        peak = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, work / "large.npy"])
        yield "Peak memory at 12 MP, MB", int(peak)


def _peers(work: Path, *counts: int) -> dict[str, int]:
    if not (python := work / "peers/bin/python").exists():
        subprocess.run([sys.executable, "-m", "venv", work / "peers"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEERS], check=True)
    script = Path(__file__).with_name("peers.py")
    subprocess.run([python, script, work, *map(str, counts)], check=True, stdout=subprocess.DEVNULL)
    return json.loads((work / "peers.json").read_text())
