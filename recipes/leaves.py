"""Trains the bundled leaf model. See recipes/README.md."""

from dataclasses import asdict, replace
from pathlib import Path

import credits
import materials
import numpy as np
import options
import render_scenes
import torch
from accelerate import PartialState
from graft import graft
from PIL import Image
from sizes import SIZES

from midrib.inference.card import Card
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.labels.read import Reading, read_labels
from midrib.networks.bcnet.model import BCNet
from midrib.training.export import export, load_weights
from midrib.training.leaves.crops import Crops
from midrib.training.leaves.task import leaf_task
from midrib.training.loop import train
from midrib.training.sources import Source

# Name: how often it is drawn, and the range of its zoom.
RENDERED = {
    "tray": (4, (0.6, 1.1)),
    "seedlings": (7, (0.6, 1.2)),
    "canopy": (15, (0.72, 1.4)),
    "broadleaf": (8, (0.72, 1.4)),
    "rosettes": (4, (0.72, 1.5)),
    "pasted": (32, (0.75, 1.15)),
}
REAL = {
    "strawberry": (32, (0.45, 1.05)),
    "cucumber": (10, (0.25, 0.65)),
    "agapanthus": (2, (0.55, 1.0)),
    "yucca": (2, (0.5, 0.9)),
    "arabidopsis": (3, (1.0, 2.0)),
    "rumex": (1, (0.4, 0.9)),
    "fatsia": (5, (0.45, 0.95)),
    "grape": (2, (0.15, 0.4)),
    "soil": (3, (0.5, 1.8)),
}
GRAFT_CROPS = 80


def real(name: str, data: Path, work: Path) -> list[LabelledPhoto]:
    if name == "fatsia":
        return read_labels(work / "fatsia.json", Reading(data / "unlabelled/fatsia/images"))
    if name == "grape":
        return materials.grape(data / "veins/grape/train")
    if name == "soil":
        return bare_soil(data)
    return read_labels(data / "leaves" / name / "train.json")


def bare_soil(data: Path) -> list[LabelledPhoto]:
    """Clods and stones that are no leaves. The tiny weeds among them are unlabelled foliage."""
    paths = sorted(data.glob("backgrounds/soil/*.jpg"))
    return [LabelledPhoto(path, Image.open(path).size, [], complete=False) for path in paths]


def main() -> None:
    parser = options.parser(__doc__, rate=2e-3)
    parser.add_argument("--without", nargs="*", default=[], choices=list(REAL))
    parser.add_argument("--images", type=int, default=8, help="in a batch, per process")
    parser.add_argument("--size", choices=list(SIZES), default="fast")
    parser.add_argument("--graft", type=Path, help="a model whose heads to start from")
    args = parser.parse_args()

    config, preprocessing, helper = SIZES[args.size]
    config = replace(config, **args.config)
    machine = PartialState(cpu=not torch.cuda.is_available())
    network = BCNet(config, pretrained=not args.init)
    if args.init:
        load_weights(network, args.init)
    used = [name for name in REAL if name not in args.without]
    sources = [Source(render_scenes.read(args.work, n), *mix) for n, mix in RENDERED.items()]
    sources += [Source(real(name, args.data, args.work), *REAL[name]) for name in used]
    crops = Crops(sources, config.strides)
    if args.graft:
        sample = crops(np.random.default_rng(args.seed), GRAFT_CROPS)
        graft(network, args.graft, (torch.tensor(crop.arrays["image"]) for crop in sample))
    train(*leaf_task(network, crops, args.images), *options.run_of(args))
    credited = [config.backbone, "rendered", "soil", "rumex", "cucumber", "grape", *used]
    card = Card(
        task="leaves",
        config=asdict(config),
        preprocessing=preprocessing,
        helper=helper,
        training_data=[credits.ALL[name] for name in dict.fromkeys(credited)],
        recipe="recipes/leaves.py",
    )
    if machine.is_main_process:
        export(network, card, args.out)


if __name__ == "__main__":
    main()
