"""Trains the bundled model of a leaf's hidden part. See recipes/README.md."""

from itertools import chain, islice

import credits
import cv2
import materials
import numpy as np
import options
import render_scenes

from midrib.core.mask import Mask
from midrib.geometry.masks import centroid
from midrib.inference.card import Card, Preprocessing
from midrib.inference.hidden import SIDE_PX
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.networks.completion import Completion
from midrib.training.completion import CompletionObjective, Stacks, stacks_of
from midrib.training.export import export, load_weights
from midrib.training.loop import train

CORNERS, MIN_AREA_PX, MAX_OUTLINES = 128, 900, 1500


def outline(mask: Mask) -> np.ndarray:
    """Of unit area, around the origin."""
    pieces, _ = cv2.findContours(
        mask.pixels.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    points = max(pieces, key=len)[:, 0] + (mask.x, mask.y) - centroid(mask)
    return points[np.arange(CORNERS) * len(points) // CORNERS] / np.sqrt(mask.area_px)


def rendered(photos: list[LabelledPhoto]) -> list[np.ndarray]:
    """Of the whole leaves that the frame doesn't cut."""
    leaves = [(p, f) for p in photos for f in p.leaves if f.whole_area_px >= MIN_AREA_PX]
    masks = [
        (p.mask(f.whole_segmentation), f) for p, f in leaves[:: 1 + len(leaves) // MAX_OUTLINES]
    ]
    return [outline(mask) for mask, leaf in masks if mask.area_px == leaf.whole_area_px]


def main() -> None:
    args = options.parser(__doc__, rate=6e-3).parse_args()
    network = Completion()
    if args.init:
        load_weights(network, args.init)
    kinds = "tray", "seedlings", "canopy", "broadleaf", "rosettes"
    sets = [render_scenes.read(args.work, kind) for kind in kinds]
    species = list(map(rendered, sets))
    scenes = [s for photos in sets for s in islice(chain(*map(stacks_of, photos)), MAX_OUTLINES)]
    grape = materials.grape(args.data / "veins/grape/train")
    cucumber = read_labels(args.data / "leaves/cucumber/train.json")
    species.append([outline(photo.mask(photo.leaves[0].segmentation)) for photo in grape])
    species.append(
        [outline(p.mask(f.segmentation)) for p in cucumber for f in p.leaves if f.is_whole]
    )
    train(CompletionObjective(network), Stacks(species, scenes), *options.run_of(args))
    card = Card(
        task="whole",
        config={},
        preprocessing=Preprocessing(view="leaf", side_px=SIDE_PX),
        training_data=[credits.ALL[name] for name in ("rendered", "cucumber", "grape")],
        recipe="recipes/whole.py",
    )
    export(network, card, args.out)


if __name__ == "__main__":
    main()
