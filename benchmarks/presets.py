"""Overfits each paper preset to two small rendered photos, through the ordinary commands.

python benchmarks/presets.py WORK [leaves|veins]
"""

import json
import subprocess
import sys
from pathlib import Path

SIDE_PX = 128
# With the papers' own optimiser settings, this would take a CPU for hours.
SETTINGS = {
    "leaves": ["epochs=180", "halving_epochs=60", "optimiser=adam", "regions_per_photo=3"],
    "veins": ["epochs=110", "batch=2", "augment=false", "learning_rate=0.001"],
}
SCENES = {"leaves": "canopy", "veins": "seedlings"}
FIGURES = {"leaves": ["mask_ap50", "sbd"], "veins": ["main_iou", "main_centre_line_f1"]}


def midrib(*words: object) -> None:
    subprocess.run([Path(sys.executable).with_name("midrib"), *map(str, words)], check=True)


if __name__ == "__main__":
    for task in sys.argv[2:] or SETTINGS:
        scenes, model, out = (Path(sys.argv[1], task, part) for part in ("scenes", "model", "out"))
        size = "--width", SIDE_PX, "--height", SIDE_PX
        midrib("render", "--scene", SCENES[task], "--seed", 3, "--count", 3, *size, "--out", scenes)
        changes = [f"--set={change}" for change in (f"side_px={SIDE_PX}", *SETTINGS[task])]
        midrib("train", task, scenes, "--preset", "paper", *changes, "--out", model)
        role = "--model" if task == "leaves" else "--vein-model"
        midrib(task, scenes / "images", role, model, "--out", out)
        scored = ("--predictions", out) if task == "leaves" else (role, model)
        midrib("evaluate", scenes, *scored, "--out", out)
        scores = json.loads((out / "metrics.json").read_text())["by_photo"]
        for name in json.loads((model / "training.json").read_text())["training_photos"]:
            print(
                json.dumps({"photo": name} | {key: scores[name].get(key) for key in FIGURES[task]})
            )
