"""Mixing several label sets into one endless stream of batches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from midrib.core.arrays import Array
from midrib.io.labels.photo import LabelledPhoto

Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Source:
    photos: list[LabelledPhoto]
    weight: float = 1.0  # how often it is drawn, relative to the others
    zoom: tuple[float, float] = (0.7, 1.3)


def draw(rng: Generator, sources: list[Source]) -> tuple[Source, LabelledPhoto]:
    weights = np.array([source.weight for source in sources])
    source = sources[rng.choice(len(sources), p=weights / weights.sum())]
    return source, source.photos[rng.integers(len(source.photos))]


def stacked(samples: list[dict[str, Any]]) -> dict[str, Array]:
    return {key: np.stack([sample[key] for sample in samples]) for key in samples[0]}


class Batches(IterableDataset[Batch]):
    """Calls `make` for ever. Each loader worker has a random stream of its own."""

    def __init__(self, make: Callable[[Generator], dict[str, Array]], seed: list[int]) -> None:
        self.make, self.seed = make, seed

    def __iter__(self) -> Iterator[Batch]:
        cv2.setNumThreads(1)
        worker = get_worker_info()
        rng = np.random.default_rng([*self.seed, worker.id if worker else 0])
        while True:
            yield {key: torch.from_numpy(value) for key, value in self.make(rng).items()}
