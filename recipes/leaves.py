"""Trains the bundled leaf model. See recipes/README.md."""

from dataclasses import asdict
from pathlib import Path

import credits
import options
import torch
from accelerate import PartialState
from PIL import Image

from midrib.inference.card import Card, Preprocessing
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.training import cpu
from midrib.training.export import export, load_weights
from midrib.training.labels import LabelledPhoto, read_coco
from midrib.training.leaves.batches import LeafBatches
from midrib.training.leaves.objective import LeafObjective
from midrib.training.loop import train
from midrib.training.sources import Source

# Name: how often it is drawn, and the range of its zoom.
RENDERED = {
    "tray": (3, (0.7, 1.2)),
    "seedlings": (12, (0.65, 1.2)),
    "canopy": (15, (0.72, 1.3)),
    "broadleaf": (15, (0.72, 1.3)),
    "rosettes": (6, (0.72, 1.3)),
}
REAL = {
    "strawberry": (40, (0.5, 1.0)),
    "cucumber": (9, (0.3, 0.65)),
    "agapanthus": (2, (0.55, 1.0)),
    "yucca": (2, (0.5, 0.9)),
    "arabidopsis": (2, (1.0, 1.7)),
    "rumex": (1, (0.4, 0.9)),
}
SOIL = (5, (0.5, 1.8))


def sources(data: Path, work: Path, without: list[str]) -> list[Source]:
    scenes, leaves = work / "scenes", data / "leaves"
    return (
        [
            Source(read_coco(scenes / name / "labels.json", scenes / name / "images"), *mix)
            for name, mix in RENDERED.items()
        ]
        + [
            Source(read_coco(leaves / name / "train.json", leaves / name / "train"), *mix)
            for name, mix in REAL.items()
            if name not in without
        ]
        + [Source(bare_soil(data), *SOIL)]
    )


def bare_soil(data: Path) -> list[LabelledPhoto]:
    """Clods and stones that are no leaves. The tiny weeds among them are unlabelled foliage."""
    paths = sorted(data.glob("backgrounds/soil/*.jpg"))
    return [LabelledPhoto(path, Image.open(path).size, [], complete=False) for path in paths]


def main() -> None:
    parser = options.parser(__doc__, rate=2e-3)
    parser.add_argument("--without", nargs="*", default=[], choices=list(REAL))
    parser.add_argument("--images", type=int, default=8, help="in a batch, per process")
    args = parser.parse_args()

    config, machine = BCNetConfig(), PartialState(cpu=not torch.cuda.is_available())
    network = BCNet(config, pretrained=not args.init)
    if args.init:
        load_weights(network, args.init)
    if machine.device.type == "cpu":
        cpu.speed_up(network.backbone)
    train(
        LeafObjective(network),
        LeafBatches(sources(args.data, args.work, args.without), config, args.images),
        *options.run_of(args),
    )
    used = ["rendered", "imagenet", "soil", "grape", *(n for n in REAL if n not in args.without)]
    card = Card(
        task="leaves",
        config=asdict(config),
        preprocessing=Preprocessing(view="frame", side_px=448, leaf_px=(70, 170)),
        training_data=[credits.ALL[name] for name in used],
        recipe="recipes/leaves.py",
    )
    if machine.is_main_process:
        export(network, card, args.out)


if __name__ == "__main__":
    main()
