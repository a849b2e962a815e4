"""How a preset learns from a user's photos."""

import math
from dataclasses import asdict, replace

from torch import nn

from midrib.core import defaults
from midrib.core.errors import MidribError
from midrib.inference.card import Card, Credit, Preprocessing
from midrib.io.labels.photo import LabelledPhoto
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.model import DREFormer
from midrib.training import cpu, paper_augment
from midrib.training.leaves.crops import Crops
from midrib.training.leaves.task import leaf_task
from midrib.training.schedule import Schedule
from midrib.training.sources import Source
from midrib.training.tuning.course import Course
from midrib.training.tuning.presets import Regime
from midrib.training.tuning.shrink import shrunk
from midrib.training.tuning.veins import traced
from midrib.training.tuning.work import Work
from midrib.training.veins.frames import FrameBatches, FrameObjective


def course(
    photos: list[LabelledPhoto],
    config: BCNetConfig | DREFormerConfig,
    regime: Regime,
    work: Work,
    minutes: float | None,
) -> Course:
    """With `minutes`, the whole schedule is fitted into that time."""
    schedule = Schedule(
        minutes or math.inf,
        regime.learning_rate,
        math.inf if minutes else math.ceil(regime.epochs * len(photos) / regime.batch),
        regime.optimiser,
        weight_decay=regime.weight_decay,
        stages=regime.epochs / (regime.halving_epochs or regime.epochs),
    )
    if regime.optimiser != "muon":  # the papers have one rate for all, and no other decay
        schedule = replace(schedule, backbone_rate_share=1, decay_share=0)
    photos = [
        shrunk(photo, _zoom(photo, regime), work.photo(number))
        for number, photo in enumerate(photos)
    ]
    view = Preprocessing(view="frame", side_px=regime.side_px)
    if isinstance(config, BCNetConfig):
        return _leaves(photos, config, regime, schedule, view)
    network = DREFormer(config)
    card = Card(task="veins", config=asdict(config), preprocessing=view, helper=defaults.VEIN_MODEL)
    batches = FrameBatches(traced(photos), regime.side_px, regime.batch, regime.augment)
    return Course(network, FrameObjective(network), batches, schedule, card)


def _leaves(
    photos: list[LabelledPhoto],
    config: BCNetConfig,
    regime: Regime,
    schedule: Schedule,
    view: Preprocessing,
) -> Course:
    try:
        network = BCNet(config, pretrained=True)
    except (OSError, RuntimeError) as error:
        raise MidribError(
            f"Can't get the backbone '{config.backbone}'. "
            f"A preset fetches it once, from huggingface.co: {error}"
        ) from error
    for layer in network.backbone.modules():  # a batch of two gives poor statistics
        if isinstance(layer, nn.BatchNorm2d):
            cpu.keep_statistics(layer)
    sources = [Source([photo], zoom=(_zoom(photo, regime),) * 2) for photo in photos]
    side_px = max(1, regime.side_px // config.strides[-1]) * config.strides[-1]
    recolour = paper_augment.contrasted if regime.augment else lambda rng, image: image
    crops = Crops(sources, config.strides, side_px, paper_augment.flipped_view, recolour)
    objective, batches = leaf_task(network, crops, regime.batch)
    card = Card(
        task="leaves",
        config=asdict(config),
        preprocessing=view,
        training_data=[Credit(name="Pretrained backbone", source=config.backbone, licence="")],
    )
    batches = replace(batches, regions_per_image=regime.regions_per_photo)
    return Course(network, objective, batches, schedule, card)


def _zoom(photo: LabelledPhoto, regime: Regime) -> float:
    return regime.side_px / math.sqrt(math.prod(photo.size))
