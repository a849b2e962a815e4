"""All that is done to one photo, wherever it runs."""

import hashlib
import os
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from midrib.batch.jobs import Findings, Job
from midrib.batch.setup import Setup
from midrib.core import defaults
from midrib.core.errors import MidribError, UnreadablePhoto
from midrib.core.frame import Frame, Gauge
from midrib.geometry import affine
from midrib.geometry.masks import id_map
from midrib.io import records
from midrib.io.metadata import time_in
from midrib.io.photos import Encoded, time_taken
from midrib.io.provenance import Provenance
from midrib.io.results import PhotoResult
from midrib.phenotyping import quality, regions
from midrib.phenotyping.totals import totals
from midrib.phenotyping.traits import traits_of
from midrib.reporting import pictures
from midrib.sources.shot import Shot

MAX_NAME_BYTES = 255

Measured = tuple[PhotoResult, dict[str, bytes]]  # and the contents of its files


@dataclass(frozen=True)
class Task:
    job: Job
    setup: Setup
    provenance: Provenance
    overlays: bool = False
    label_pngs: bool = False
    frames: bool = False  # keep the frame itself
    traits: bool = True
    for_machine: bool = False  # a poor frame is an error, where otherwise it gets a warning

    @classmethod
    def of(cls, job: Job, setup: Setup, **wishes: bool) -> "Task":
        own = job.provenance()
        return cls(job, setup, replace(own, settings=own.settings | setup.settings()), **wishes)

    def files(self, name: str) -> dict[str, str]:
        """The path of each picture that is wanted of a photo, by its folder."""
        wanted = {
            "overlays": self.overlays and f".{self.job.name}.jpg",
            "labels": self.label_pngs and f".{self.job.name}.png",
            "frames": self.frames and ".png",
        }
        stem = {"frames": name.removesuffix(".jpg")}
        return {
            folder: picture_path(folder, stem.get(folder, name), suffix)
            for folder, suffix in wanted.items()
            if suffix
        }


def measure(task: Task, shot: Shot) -> Measured:
    """An unreadable photo gets a result that says why."""
    if task.job.provenance().models != task.provenance.models:
        raise MidribError("A model has changed during the run, or differs between machines.")
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    origin = {"photo_sha256": shot.sha256} | ({"planned_at": now} if task.job.name == "cut" else {})
    try:
        frame, warnings = task.setup.frame(shot)
        outlines = task.setup.layout.regions(frame.size) if task.setup.layout else []
        found = task.job(frame)
        warnings += quality.warnings(frame) if found.is_photo else []
        if task.for_machine:
            quality.check_fit_for_machine(frame, warnings, bool(found.leaves))
    except UnreadablePhoto as error:
        return PhotoResult(shot.name, error=str(error), origin=origin), {}
    result = PhotoResult(
        shot.name,
        frame.size,
        details=found.details,
        warnings=warnings,
        facts={"mm_from": frame.gauge},
        time=_time_of(shot),
        origin=origin,
    )
    result = _with_traits(result, frame, found, outlines) if task.traits else result
    stamp = task.provenance.as_text()
    makers = {
        "overlays": lambda: jpeg(pictures.with_regions(found.draw(), outlines).pixels, stamp),
        "labels": lambda: _png(id_map([leaf.mask for leaf in found.leaves], frame.size), stamp),
        "frames": lambda: _png(frame.pixels, stamp),
    }
    files = {path: makers[folder]() for folder, path in task.files(shot.name).items()}
    return replace(result, files=list(files)), files


def picture_path(folder: str, name: str, suffix: str) -> str:
    path = PurePosixPath(folder, name + suffix)
    if len(encoded := os.fsencode(path.name)) > MAX_NAME_BYTES:
        path = path.with_name(f"{hashlib.sha256(encoded).hexdigest()[:8]}-{path.name[-50:]}")
    return str(path)


def jpeg(pixels: Any, comment: str) -> bytes:
    return _encoded(pixels, "JPEG", quality=90, comment=comment)


def _with_traits(
    result: PhotoResult, frame: Frame, found: Findings, outlines: list[regions.Region]
) -> PhotoResult:
    traits = [traits_of(frame, leaf, found.veins.get(leaf.id)) for leaf in found.leaves]
    if outlines:
        boxes = regions.boxes_of(outlines)
        for leaf, row in zip(found.leaves, traits, strict=True):
            row["region"] = regions.region_of(leaf.mask, outlines, boxes)
    # Doubtful leaves may overlap others, so they are in no sum.
    sure = [r for f, r in zip(found.leaves, traits, strict=True) if f.score >= defaults.MIN_SCORE]
    has_gauge = bool(frame.gauge)
    plants = [
        {"region": name} | totals([r for r in sure if r["region"] == name], area_px, has_gauge)
        for name, area_px in regions.areas_px(outlines).items()
    ]
    ground_px = np.prod(frame.size) if frame.opaque is None else np.count_nonzero(frame.opaque)
    facts = result.facts | totals(sure, max(int(ground_px), 1), has_gauge)
    if frame.gauge is Gauge.SCALE and frame.to_mm is not None:
        facts["mm_per_px"] = round(affine.magnification(frame.to_mm), 6)
    leaves = [
        records.leaf_record(leaf, frame.size) | records.whole_record(leaf, frame.size)
        for leaf in found.leaves
    ]
    return replace(result, leaves=leaves, traits=traits, plants=plants, facts=facts)


def _time_of(shot: Shot) -> str | None:
    stored = time_taken(shot.photo) if isinstance(shot.photo, Encoded) else None
    time = shot.time or stored or time_in(shot.name)
    return time.replace(tzinfo=None).isoformat() if time else None


def _png(pixels: Any, comment: str) -> bytes:
    notes = PngInfo()
    notes.add_text("Comment", comment)
    return _encoded(pixels, "PNG", compress_level=1, pnginfo=notes)


def _encoded(pixels: Any, format: str, **options: Any) -> bytes:
    Image.fromarray(pixels).save(file := BytesIO(), format, **options)
    return file.getvalue()
