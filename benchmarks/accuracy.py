"""Prints the figures of docs/accuracy.md, as JSON lines."""

import argparse
import json
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import midrib
from midrib.batch.scoring import Scorer
from midrib.core.mask import Mask
from midrib.core.veins import VeinClass
from midrib.evaluation.cuts import TrueLeaf, cut_figures, score_cuts
from midrib.evaluation.figures import Figures
from midrib.evaluation.metrics import rounded
from midrib.evaluation.photo import Tasks, figures_of
from midrib.io import rle
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.io.records import planned_record
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

LEAF_SETS = ["strawberry", "cucumber", "arabidopsis", "agapanthus", "yucca"]
TRAY_SEEDS = range(9000, 9050)


def leaves(name: str, data: Path, **models: str) -> Figures:
    photos = read_labels(data / "leaves" / name / "test.json")
    return _scored(photos, Tasks(leaves=True), models, "mask_ap", "sbd")


def grape(data: Path, **models: str) -> Figures:
    names = "main_centre_line_f1", "branch_centre_line_f1"
    return _scored(grape_veins(data / "veins/grape/test"), Tasks(veins=True), models, *names)


def seedlings(data: Path, **models: str) -> Figures:
    return _scored(read_labels(data / "seedlings/test.json"), Tasks(cuts=True), models)


def trays(seeds: range, **models: str) -> Figures:
    scores = []
    for seed in seeds:
        scene = render_scene(SceneKind.TRAY, seed)
        truth = [TrueLeaf(t.visible, t.kind, t.is_whole, t.midrib) for t in scene.leaves]
        plan = midrib.plan_cuts(scene.image, **models)
        scores.append(score_cuts(truth, [planned_record(leaf) for leaf in plan.leaves]))
    return rounded(cut_figures(scores))


def no_seedlings(data: Path, **models: str) -> Figures:
    patterns = "backgrounds/*/*.jpg", "leaves/*/test/*.jpg"
    photos = [path for pattern in patterns for path in data.glob(pattern)]
    return {
        "photos": len(photos),
        "cuts": sum(len(midrib.plan_cuts(path, **models).cuts) for path in photos),
    }


def trimmed(seeds: range, **models: str) -> Figures:
    photos = (render_scene(SceneKind.TRIMMED, seed).image for seed in seeds)
    return {
        "photos": len(seeds),
        "cuts": sum(len(midrib.plan_cuts(p, **models).cuts) for p in photos),
    }


def grape_veins(folder: Path) -> list[LabelledPhoto]:
    """Each has one leaf, with a midrib and no outline."""
    photos = []
    for name, (points,) in json.loads((folder / "keypoints.json").read_text()).items():
        classes, traced = (
            np.asarray(Image.open((folder / part / name).with_suffix(".png")))
            for part in ("masks", "valid")
        )
        regions = {
            "main_veins": classes == VeinClass.MAIN,
            "branch_veins": classes == VeinClass.BRANCH,
            "untraced": traced == 0,
        }
        size, leaf = classes.shape[::-1], LabelledLeaf([], 0, midrib=np.array(points["midrib"]))
        veins = {key: (rle.encode(Mask.tight(region), *size),) for key, region in regions.items()}
        photos.append(LabelledPhoto(folder / "images" / name, size, [leaf], **veins))
    return photos


def _scored(
    photos: list[LabelledPhoto], tasks: Tasks, models: dict[str, str], *names: str
) -> Figures:
    figures = rounded(figures_of(list(Scorer(tasks, **models)(photos))))
    return {name: figures[name] for name in names or figures}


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
    "trimmed": lambda _, **models: trimmed(TRAY_SEEDS[:20], **models),
    "no_seedlings": no_seedlings,
}

if __name__ == "__main__":
    main()
