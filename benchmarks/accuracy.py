"""Prints the figures of docs/accuracy.md, as JSON lines."""

import argparse
import json
from pathlib import Path

import numpy as np

import midrib
from midrib.core import defaults
from midrib.core.leaf import Kind
from midrib.core.veins import Midrib
from midrib.evaluation.cuts import CutScore, TrueLeaf
from midrib.evaluation.leaves import mask_ap, symmetric_best_dice
from midrib.io import rle
from midrib.io.records import leaf_record
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

LEAF_SETS = ["strawberry", "cucumber", "arabidopsis", "agapanthus", "yucca"]
AP_MIN_SCORE = 0.05
TRAY_SEEDS = range(9000, 9050)


def leaves(folder: Path, model: str) -> dict[str, float]:
    truth = json.loads((folder / "test.json").read_text())
    found = [
        leaf_record(leaf, (image["width"], image["height"])) | {"image_id": image["id"]}
        for image in truth["images"]
        for leaf in midrib.find_leaves(
            folder / "test" / image["file_name"], model=model, min_score=AP_MIN_SCORE
        )
    ]
    sure = [leaf for leaf in found if leaf["score"] >= defaults.MIN_SCORE]
    return {
        "mask_ap": round(mask_ap(truth["images"], truth["annotations"], found), 1),
        "sbd": round(symmetric_best_dice(truth["images"], truth["annotations"], sure), 1),
    }


def seedlings(folder: Path, **models: str) -> dict[str, float]:
    truth, score = json.loads((folder / "test.json").read_text()), CutScore()
    kinds = {category["id"]: Kind(category["name"]) for category in truth["categories"]}
    for image in truth["images"]:
        labelled = []
        for label in (a for a in truth["annotations"] if a["image_id"] == image["id"]):
            facts = label.get("attributes", {})
            mask = rle.decode(label["segmentation"], image["width"], image["height"])
            line = Midrib(np.array(facts["midrib"])) if facts.get("sure") else None
            labelled.append(
                TrueLeaf(mask, kinds[label["category_id"]], bool(facts.get("whole")), line)
            )
        score.add(midrib.plan_cuts(folder / "test" / image["file_name"], **models), labelled)
    return score.summary()


def trays(seeds: range, **models: str) -> dict[str, float]:
    score = CutScore()
    for seed in seeds:
        scene = render_scene(SceneKind.TRAY, seed)
        truth = [TrueLeaf(t.visible, t.kind, t.is_whole, t.midrib) for t in scene.leaves]
        score.add(midrib.plan_cuts(scene.image, **models), truth)
    return score.summary()


def no_seedlings(data: Path, **models: str) -> dict[str, float]:
    patterns = "backgrounds/*/*.jpg", "leaves/*/test/*.jpg"
    photos = [path for pattern in patterns for path in data.glob(pattern)]
    return {
        "photos": len(photos),
        "cuts": sum(len(midrib.plan_cuts(path, **models).cuts) for path in photos),
    }


def main() -> None:
    sets = [*LEAF_SETS, "seedlings", "trays", "no_seedlings"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=sets, default=sets)
    parser.add_argument("--model", help="in place of each job's default")
    parser.add_argument("--vein-model", default=defaults.VEIN_MODEL)
    args = parser.parse_args()
    models = {"model": args.model or defaults.CUT_LEAF_MODEL, "vein_model": args.vein_model}
    for name in args.only:
        if name in LEAF_SETS:
            figures = leaves(args.data / "leaves" / name, args.model or defaults.LEAF_MODEL)
        elif name == "seedlings":
            figures = seedlings(args.data / name, **models)
        else:
            figures = (
                trays(TRAY_SEEDS, **models)
                if name == "trays"
                else no_seedlings(args.data, **models)
            )
        print(json.dumps({"set": name} | figures), flush=True)


if __name__ == "__main__":
    main()
