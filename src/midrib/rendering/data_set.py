"""Renders many scenes into one folder, on every core."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from midrib.core.errors import MidribError
from midrib.io import coco
from midrib.io.atomic import write_json
from midrib.io.provenance import Provenance
from midrib.rendering.files import save_scene
from midrib.rendering.growth import DAYS
from midrib.rendering.kinds import SceneKind
from midrib.rendering.materials import Materials
from midrib.rendering.render import check_size, render_scene
from midrib.rendering.sensor import sensed

LABELS_FILE = "labels.json"
FIRST_DAY = datetime(2025, 3, 1)  # of a time-lapse
SCENES_PER_WORKER = 8  # fewer don't pay for starting a process

_worker_materials: list[Materials | None] = []


def render_data_set(
    kind: SceneKind,
    seeds: range,
    size: tuple[int, int],
    folder: Path,
    materials: Materials | None = None,
    on_scene: Callable[[], None] = lambda: None,
    noisy: bool = False,
) -> None:
    check_size(*size)
    if folder.is_dir() and any(folder.iterdir()):
        raise MidribError(f"{folder} is not empty. Render into a new folder.")
    workers = int(min(os.cpu_count() or 1, 1 + len(seeds) // SCENES_PER_WORKER))
    records = []
    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (materials,)) as pool:
        for record in pool.map(partial(_render, kind, size, folder, noisy, seeds), seeds):
            records.append(record)
            on_scene()
    settings = {"scene": kind, "first_seed": seeds.start, "count": len(seeds)}
    labels = coco.data_set(records, list(coco.KINDS.values()), Provenance(settings=settings))
    write_json(folder / LABELS_FILE, labels)


def _start_worker(materials: Materials | None) -> None:
    cv2.setNumThreads(1)
    _worker_materials.append(materials)


def _render(
    kind: SceneKind, size: tuple[int, int], folder: Path, noisy: bool, seeds: range, seed: int
) -> coco.AnnotatedImage:
    if kind is SceneKind.GROWTH:  # one scene, at times that the seeds count out
        day = DAYS * seeds.index(seed) / len(seeds)
        scene = render_scene(kind, seeds.start, *size, _worker_materials[0], day=day)
        name = f"{kind}-{FIRST_DAY + timedelta(day):%Y-%m-%dT%H-%M-%S}"
    else:
        scene, name = render_scene(kind, seed, *size, _worker_materials[0]), f"{kind}-{seed}"
    return save_scene(sensed(scene, np.random.default_rng(seed)) if noisy else scene, folder, name)
