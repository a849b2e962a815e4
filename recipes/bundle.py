"""Bundles and scores trained models: python recipes/bundle.py DATA FAST THOROUGH VEINS WHOLE"""

import shutil
import sys
from pathlib import Path

from benchmark import ACCURACY

from midrib.inference.card import BUNDLED, CARD_FILE, Task, locate
from midrib.io.atomic import write_json


def bundle(trained: Path, task: Task, name: str, data: Path, sets: list[str], **model: str) -> None:
    folder = shutil.copytree(trained, BUNDLED / task / name, dirs_exist_ok=True)
    card = locate(folder, task)[1]
    card.scores = {
        f"{set_name}_{figure}": value
        for set_name in sets
        for figure, value in ACCURACY["SETS"][set_name](data, **model).items()
        if value is not None
    }
    write_json(folder / CARD_FILE, card.model_dump(), indent=2)


if __name__ == "__main__":
    data, fast, thorough, veins, whole = map(Path, sys.argv[1:])
    for name, trained in (("fast", fast), ("thorough", thorough)):
        bundle(trained, "leaves", name, data, ACCURACY["LEAF_SETS"], model=name)
    bundle(veins, "veins", "fast", data, ["seedlings", "grape"])
    bundle(whole, "whole", "fast", data, [])
