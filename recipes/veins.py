"""Trains the bundled vein model. See recipes/README.md."""

from dataclasses import asdict, replace
from pathlib import Path

import credits
import options
import render_scenes
from materials import grape

import midrib
from midrib.core.leaf import Kind
from midrib.inference.card import Card, Preprocessing
from midrib.io import rle
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.io.photos import read_frame
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.model import DREFormer
from midrib.training.export import export, load_weights
from midrib.training.loop import train
from midrib.training.sources import Source
from midrib.training.veins.batches import VeinBatches
from midrib.training.veins.objective import VeinObjective

RENDERED = {
    "tray": 14,
    "seedlings": 32,
    "canopy": 4,
    "broadleaf": 6,
    "rosettes": 8,
    "close-seedlings": 14,
    "close-canopy": 3,
    "close-broadleaf": 2,
}
GRAPE, WEEDS = 20, 3
TRUE_LEAVES = {"arabidopsis": 1.5, "strawberry": 1}


def weeds(data: Path) -> list[LabelledPhoto]:
    """The weeds in the soil photos, model-labelled."""
    photos = []
    for path in sorted(data.glob("backgrounds/soil/*.jpg")):
        frame = read_frame(path)
        masks = [leaf.mask for leaf in midrib.find_leaves(frame, model="fast")]
        leaves = [LabelledLeaf(rle.encode(mask, *frame.size), mask.area_px) for mask in masks]
        photos.append(LabelledPhoto(path, frame.size, leaves))
    return photos


def no_cotyledons(photos: list[LabelledPhoto]) -> list[LabelledPhoto]:
    return [
        replace(photo, leaves=[replace(leaf, kind=Kind.TRUE_LEAF) for leaf in photo.leaves])
        for photo in photos
    ]


def main() -> None:
    args = options.parser(__doc__, rate=4e-3).parse_args()

    config = replace(DREFormerConfig(attention="se"), **args.config)
    network = DREFormer(config)
    if args.init:
        load_weights(network, args.init)
    sources = [Source(render_scenes.read(args.work, name), w) for name, w in RENDERED.items()]
    sources.append(Source(grape(args.data / "veins/grape/train"), GRAPE))
    sources.append(Source(no_cotyledons(weeds(args.data)), WEEDS))
    for name, weight in TRUE_LEAVES.items():
        photos = read_labels(args.data / "leaves" / name / "train.json")
        sources.append(Source(no_cotyledons(photos), weight))
    train(
        VeinObjective(network),
        VeinBatches(sources, config.side_px),
        *options.run_of(args),
    )
    card = Card(
        task="veins",
        config=asdict(config),
        preprocessing=Preprocessing(view="leaf", side_px=config.side_px),
        training_data=[
            credits.ALL[name]
            for name in ("rendered", "soil", "rumex", "cucumber", "grape", *TRUE_LEAVES)
        ],
        recipe="recipes/veins.py",
    )
    export(network, card, args.out)


if __name__ == "__main__":
    main()
