"""Prints the figures of docs/accuracy.md, as JSON lines."""

import argparse
import json
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.morphology import skeletonize

import midrib
from midrib.core import defaults
from midrib.core.leaf import Kind
from midrib.core.veins import Midrib, VeinClass
from midrib.evaluation.cuts import CutScore, TrueLeaf
from midrib.evaluation.leaves import mask_ap, symmetric_best_dice
from midrib.evaluation.veins import centre_line_f1
from midrib.io import rle
from midrib.io.records import leaf_record
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

LEAF_SETS = ["strawberry", "cucumber", "arabidopsis", "agapanthus", "yucca"]
AP_MIN_SCORE = 0.05
VEIN_TOLERANCE = 0.01  # of the midrib's length
TRAY_SEEDS = range(9000, 9050)


def leaves(name: str, data: Path, model: str = defaults.LEAF_MODEL, **_: str) -> dict[str, float]:
    folder = data / "leaves" / name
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


def grape(data: Path, **models: str) -> dict[str, float]:
    """Means over the photos."""
    folder, scores = data / "veins/grape/test", []
    for name, (points,) in json.loads((folder / "keypoints.json").read_text()).items():
        truth, traced = (
            np.asarray(Image.open((folder / part / name).with_suffix(".png")))
            for part in ("masks", "valid")
        )
        found = np.zeros_like(truth)
        for _, veins in midrib.find_veins(folder / "images" / name, **models):
            found[veins.branches.slices][veins.branches.pixels] = VeinClass.BRANCH
            found[veins.main.slices][veins.main.pixels] = VeinClass.MAIN
        tolerance_px = VEIN_TOLERANCE * Midrib(np.array(points["midrib"])).length_px
        lines = ((skeletonize(truth == k), skeletonize(found == k)) for k in list(VeinClass)[1:])
        scores.append([centre_line_f1(*pair, traced > 0, tolerance_px) for pair in lines])
    return dict(zip(("main_f1", "branch_f1"), np.mean(scores, 0).round(3).tolist(), strict=True))


def seedlings(data: Path, **models: str) -> dict[str, float]:
    folder = data / "seedlings"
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=list(SETS), default=list(SETS))
    parser.add_argument("--model", default=argparse.SUPPRESS, help="in place of each job's default")
    parser.add_argument("--vein-model", default=argparse.SUPPRESS)
    models = vars(parser.parse_args())
    data = models.pop("data")
    for name in models.pop("only"):
        print(json.dumps({"set": name} | SETS[name](data, **models)), flush=True)


SETS = {name: partial(leaves, name) for name in LEAF_SETS} | {
    "grape": grape,
    "seedlings": seedlings,
    "trays": lambda _, **models: trays(TRAY_SEEDS, **models),
    "no_seedlings": no_seedlings,
}

if __name__ == "__main__":
    main()
