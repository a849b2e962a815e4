"""All that is done to one photo, wherever it runs."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from midrib.batch.jobs import Job
from midrib.batch.rows import with_rows
from midrib.batch.setup import Setup
from midrib.core.errors import MidribError, UnreadablePhoto
from midrib.geometry.masks import id_map
from midrib.io.metadata import time_in
from midrib.io.photos import Encoded, time_taken
from midrib.io.pictures import jpeg, picture_path, png
from midrib.io.provenance import Provenance
from midrib.io.results import PhotoResult
from midrib.phenotyping import quality
from midrib.reporting import pictures
from midrib.sources.shot import Shot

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
    result = with_rows(result, frame, found, outlines) if task.traits else result
    stamp = task.provenance.as_text()
    makers = {
        "overlays": lambda: jpeg(pictures.with_regions(found.draw(), outlines).pixels, stamp),
        "labels": lambda: png(id_map([leaf.mask for leaf in found.leaves], frame.size), stamp),
        "frames": lambda: png(frame.pixels, stamp),
    }
    files = {path: makers[folder]() for folder, path in task.files(shot.name).items()}
    return replace(result, files=list(files)), files


def _time_of(shot: Shot) -> str | None:
    stored = time_taken(shot.photo) if isinstance(shot.photo, Encoded) else None
    time = shot.time or stored or time_in(shot.name)
    return time.replace(tzinfo=None).isoformat() if time else None
