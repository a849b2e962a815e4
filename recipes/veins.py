"""Trains the bundled vein model. See recipes/README.md."""

import json
from dataclasses import asdict
from pathlib import Path

import credits
import numpy as np
import options
from materials import backlit_leaf

from midrib.inference.card import Card, Preprocessing
from midrib.io import rle
from midrib.io.photos import read_frame
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.model import DREFormer
from midrib.training.export import export, load_weights
from midrib.training.labels import LabelledLeaf, LabelledPhoto, read_coco
from midrib.training.loop import train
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
    args = options.parser(__doc__, rate=4e-3).parse_args()

    config = DREFormerConfig()
    network = DREFormer(config)
    if args.init:
        load_weights(network, args.init)
    sources = [Source(rendered(args.work / "scenes" / name), w) for name, w in RENDERED.items()]
    sources.append(Source(grape(args.data / "veins/grape/train"), 4))
    train(
        VeinObjective(network),
        VeinBatches(sources, config.side_px),
        *options.run_of(args),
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
