"""Times midrib and its peers in turn, and prints the table of docs/performance.md.

python benchmarks/speed WORK
"""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from timing import milliseconds

import midrib
from midrib.geometry.affine import resize
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene
from midrib.rendering.sensor import sensed

PEERS = "ultralytics", "segmentation-models-pytorch", "onnx", "onnxruntime"
SEEDS, LEAVES, COTYLEDONS, LARGE, PHOTOS = range(5000, 5012), 50, 18, (4000, 3000), 60


def command(*words: object) -> None:
    with tempfile.TemporaryDirectory() as out:
        filled = [str(word).replace("OUT", out) for word in words]
        subprocess.run(
            [Path(sys.executable).with_name("midrib"), *filled], check=True, capture_output=True
        )


def peers(work: Path, counts: list[int]) -> dict[str, int]:
    if not (python := work / "peers/bin/python").exists():
        subprocess.run([sys.executable, "-m", "venv", work / "peers"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEERS], check=True)
    script = Path(__file__).with_name("peers.py")
    subprocess.run([python, script, work, *map(str, counts)], check=True, stdout=subprocess.DEVNULL)
    return json.loads((work / "peers.json").read_text())


def main(work: Path) -> None:
    (work / "photos").mkdir(parents=True, exist_ok=True)
    canopies = (render_scene(SceneKind.BROADLEAF, seed).image for seed in SEEDS)
    fast = partial(midrib.find_leaves, model="fast")
    small = min(canopies, key=lambda photo: abs(len(fast(photo)) - LEAVES))
    large = resize(np.tile(small, (3, 3, 1))[:1200, :1600], LARGE)
    trays = (render_scene(SceneKind.TRAY, seed) for seed in SEEDS)
    tray = min(
        trays,
        key=lambda scene: abs(
            sum(f.is_whole and f.kind == "cotyledon" for f in scene.leaves) - COTYLEDONS
        ),
    )
    frame = sensed(tray, np.random.default_rng(0))
    cuts = partial(midrib.plan_cuts, frame.image, depth=frame.depth, camera=frame.camera)
    for name, photo in (("small", small), ("large", large)):
        np.save(work / f"{name}.npy", photo)
    for number in range(PHOTOS):
        Image.fromarray(np.roll(small, number, 1)).save(work / f"photos/{number}.jpg", quality=92)
    folder = partial(command, "leaves", work / "photos", "--model", "fast", "--out", "OUT")
    few, many, plan = len(fast(small)), len(fast(large)), len(cuts().cuts)

    theirs = peers(work, [few, many])
    rows = [
        (f"`find_leaves`, `fast`, {few} leaves at 640x480", partial(fast, small), "yolo small"),
        (f"The same, {many} leaves at 12 MP", partial(fast, large), "yolo large"),
        (f"`plan_cuts` with depth, {plan} cuts", cuts, "mobile unet"),
        ("The same", cuts, "vgg unet"),
        ("`find_leaves`, `thorough`, 640x480", partial(midrib.find_leaves, small), None),
        ("`find_veins`, 640x480", partial(midrib.find_veins, small), None),
        ("`midrib --help`", partial(command, "--help"), None),
        (
            "`midrib cut`, one photo",
            partial(command, "cut", work / "photos/0.jpg", "--out", "OUT"),
            None,
        ),
    ]
    times = [(title, milliseconds(job, 3), peer) for title, job, peer in rows]
    for title, words, peer in (
        ("", ["--no-overlays"], "yolo network"),
        (" with overlays", [], None),
    ):
        per_photo = round(milliseconds(partial(folder, *words), 1) / PHOTOS)
        times.append((f"`midrib leaves`, `fast`, a photo of a folder{title}", per_photo, peer))
    for title, ours, peer in times:
        versus = [peer, theirs[peer], f"{theirs[peer] / ours:.2f}"] if peer else [""] * 3
        print("|", " | ".join(map(str, [title, ours, *versus])), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
