"""Runs a job on each photo and writes the results."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from midrib.batch.jobs import Job
from midrib.core.errors import UnreadablePhoto
from midrib.io import records, results
from midrib.io.atomic import replacing
from midrib.io.photos import read_frame
from midrib.io.provenance import claim
from midrib.io.results import PhotoResult
from midrib.phenotyping import quality

MAX_NAME_BYTES = 255


def run_job(
    job: Job,
    photos: dict[str, Path],
    out: Path,
    overlays: bool = True,
    on_result: Callable[[PhotoResult], None] = lambda _: None,
) -> list[PhotoResult]:
    """An unreadable photo gets a result that says why, and the others are still done."""
    claim(out, [*results.LEAF_FILES, *filter(None, [job.details_file])])
    done = []
    for name, path in photos.items():
        done.append(
            _run_photo(job, name, path, _overlay_path(out, name, job) if overlays else None)
        )
        on_result(done[-1])
    results.write_leaf_files(out, done, job.provenance)
    if job.details_file:
        results.write_details(out / job.details_file, done, job.provenance)
    return done


def _run_photo(job: Job, name: str, path: Path, overlay: Path | None) -> PhotoResult:
    try:
        frame = read_frame(path)
        found = job(frame)
    except UnreadablePhoto as error:
        if overlay:
            overlay.unlink(missing_ok=True)  # of an earlier photo by this name
        return PhotoResult(name, error=str(error).replace(str(path), name))
    if overlay:
        with replacing(overlay) as draft:
            Image.fromarray(found.draw()).save(draft, quality=90, comment=job.provenance.as_text())
    leaves = [records.leaf_record(leaf, frame.size) for leaf in found.leaves]
    warnings = quality.warnings(frame) if found.is_photo else []
    return PhotoResult(name, frame.size, leaves, found.details, warnings)


def _overlay_path(out: Path, name: str, job: Job) -> Path:
    path = out / "overlays" / f"{name}.{job.name}.jpg"
    if len(encoded := os.fsencode(path.name)) > MAX_NAME_BYTES:
        return path.with_name(f"{hashlib.sha256(encoded).hexdigest()[:8]}-{path.name[-50:]}")
    return path
