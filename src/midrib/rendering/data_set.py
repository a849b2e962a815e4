"""Renders many scenes into one folder, on every core."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2

from midrib.core.errors import MidribError
from midrib.io import coco
from midrib.io.atomic import write_json
from midrib.io.provenance import Provenance
from midrib.rendering.files import save_scene
from midrib.rendering.kinds import SceneKind
from midrib.rendering.materials import Materials
from midrib.rendering.render import check_size, render_scene

LABELS_FILE = "labels.json"
SCENES_PER_WORKER = 8  # fewer don't pay for starting a process

_worker_materials: list[Materials | None] = []


def render_data_set(
    kind: SceneKind,
    seeds: range,
    size: tuple[int, int],
    folder: Path,
    materials: Materials | None = None,
    on_scene: Callable[[], None] = lambda: None,
) -> None:
    check_size(*size)
    if folder.is_dir() and any(folder.iterdir()):
        raise MidribError(f"{folder} is not empty. Render into a new folder.")
    workers = int(min(os.cpu_count() or 1, 1 + len(seeds) // SCENES_PER_WORKER))
    records = []
    with ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (materials,)) as pool:
        for record in pool.map(partial(_render, kind, size, folder), seeds):
            records.append(record)
            on_scene()
    settings = {"scene": kind, "first_seed": seeds.start, "count": len(seeds)}
    labels = coco.data_set(records, list(coco.KINDS.values()), Provenance(settings=settings))
    write_json(folder / LABELS_FILE, labels)


def _start_worker(materials: Materials | None) -> None:
    cv2.setNumThreads(1)
    _worker_materials.append(materials)


def _render(kind: SceneKind, size: tuple[int, int], folder: Path, seed: int) -> coco.AnnotatedImage:
    scene = render_scene(kind, seed, *size, _worker_materials[0])
    return save_scene(scene, folder, f"{kind}-{seed}")
