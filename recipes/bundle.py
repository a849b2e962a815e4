"""Puts trained models into the package, scored: python recipes/bundle.py DATA LEAVES VEINS"""

import runpy
import shutil
import sys
from pathlib import Path

from midrib.inference.card import BUNDLED, CARD_FILE, Card, Task, locate
from midrib.io.atomic import write_json

ACCURACY = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/accuracy.py"))
MORE_LOOKS = [(1.3, True), (0.75, True), (1.55, False)]  # what makes `thorough` of `fast`


def save(task: Task, name: str, card: Card, **changes: object) -> None:
    content = card.model_copy(update=changes).model_dump()
    write_json(BUNDLED / task / name / CARD_FILE, content, indent=2)


if __name__ == "__main__":
    data, leaves, veins = map(Path, sys.argv[1:])
    leaf_card, vein_card = locate(leaves, "leaves")[1], locate(veins, "veins")[1]
    shutil.copytree(leaves, BUNDLED / "leaves/fast", dirs_exist_ok=True)
    shutil.copytree(veins, BUNDLED / "veins/fast", dirs_exist_ok=True)

    thorough = leaf_card.preprocessing.model_copy(update={"more_looks": MORE_LOOKS})
    for name, changes in (
        ("fast", {}),
        ("thorough", {"preprocessing": thorough, "files": "../fast"}),
    ):
        save("leaves", name, leaf_card, **changes)
        scores = {
            f"{crop}_{figure}": value
            for crop in ACCURACY["LEAF_SETS"]
            for figure, value in ACCURACY["leaves"](data / "leaves" / crop, name).items()
        }
        save("leaves", name, leaf_card, **changes, scores=scores)
    cuts = ACCURACY["seedlings"](data / "seedlings")
    save("veins", "fast", vein_card, scores={f"seedlings_{k}": v for k, v in cuts.items()})
