"""Trains the bundled vein model. See recipes/README.md."""

import argparse
import json
import logging
from dataclasses import asdict
from pathlib import Path

import credits
import numpy as np
from materials import backlit_leaf

from midrib.inference.card import Card, Preprocessing
from midrib.io import rle
from midrib.io.photos import read_frame
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.model import DREFormer
from midrib.training.export import export, load_weights
from midrib.training.labels import LabelledLeaf, LabelledPhoto, read_coco
from midrib.training.loop import Schedule, train
from midrib.training.sources import Source
from midrib.training.veins.batches import VeinBatches
from midrib.training.veins.objective import VeinObjective

RENDERED = {"tray": 12, "seedlings": 55, "canopy": 10, "broadleaf": 10, "rosettes": 9}


def rendered(folder: Path) -> list[LabelledPhoto]:
    return read_coco(folder / "labels.json", folder / "images", folder / "veins")


def grape(folder: Path) -> list[LabelledPhoto]:
    photos = []
    for name, (points,) in json.loads((folder / "keypoints.json").read_text()).items():
        frame = read_frame(folder / "images" / name)
        mask = backlit_leaf(frame.pixels)
        outline = rle.encode(mask, *frame.size)
        leaf = LabelledLeaf(outline, mask.area_px, midrib=np.array(points["midrib"]))
        veins, traced = ((folder / part / name).with_suffix(".png") for part in ("masks", "valid"))
        photos.append(
            LabelledPhoto(folder / "images" / name, frame.size, [leaf], (), True, veins, traced)
        )
    return photos


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "work", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--init", type=Path, help="a model folder to go on from")
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--workers", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("midrib").setLevel(logging.INFO)

    config = DREFormerConfig()
    network = DREFormer(config)
    if args.init:
        load_weights(network, args.init)
    sources = [Source(rendered(args.work / "scenes" / name), w) for name, w in RENDERED.items()]
    sources.append(Source(grape(args.data / "veins/grape/train"), 4))
    train(
        VeinObjective(network),
        VeinBatches(sources, config.side_px),
        Schedule(args.minutes, args.rate, workers=args.workers, seed=args.seed),
        args.work / f"{args.out.name}.checkpoint",
    )
    card = Card(
        task="veins",
        config=asdict(config),
        preprocessing=Preprocessing(view="leaf", side_px=config.side_px),
        training_data=[credits.ALL[name] for name in ("rendered", "soil", "cucumber", "grape")],
        recipe="recipes/veins.py",
    )
    export(network, card, args.out)


if __name__ == "__main__":
    main()
