"""All that one run needs."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator
from torch import nn

from midrib.core.arrays import Array
from midrib.inference.card import Card
from midrib.networks.bcnet.model import BCNet
from midrib.networks.dreformer.model import DREFormer
from midrib.training.schedule import Schedule


@dataclass(frozen=True)
class Course:
    network: BCNet | DREFormer
    objective: nn.Module
    batches: Callable[[Generator], dict[str, Array]]
    schedule: Schedule
    card: Card  # of the result
