"""Checks a request, runs its job over the photos, and sums up."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from midrib.batch import pools, tracks
from midrib.batch.jobs import CutJob, Job
from midrib.batch.measure import Task
from midrib.batch.publish import described, publish, titles
from midrib.batch.run import run_task
from midrib.batch.series import series_of, tracked
from midrib.batch.setup import Setup
from midrib.cli.errors import SOME_UNREADABLE
from midrib.cli.following import following
from midrib.cli.inputs import Inputs
from midrib.cli.options import Batch, pair
from midrib.core.errors import MidribError
from midrib.core.extras import needs
from midrib.io.camera import read_camera
from midrib.io.journal import Journal, journal_in
from midrib.io.labels.options import Editor, Format
from midrib.io.labels.predicted import as_labels
from midrib.io.labels.write import check_room, write_labels
from midrib.io.metadata import Metadata
from midrib.io.provenance import claim
from midrib.io.regions import read_layout
from midrib.io.results import DETAILS_FILES, ResultFiles
from midrib.reporting.report import REPORT_FILE, summary
from midrib.reporting.season import Season


def run(
    job: Job,
    batch: Batch,
    editor: Editor | None = None,
    track: bool = False,
    series_by: str | None = None,
) -> None:
    inputs, out = Inputs(batch), batch.out
    task = _task(job, batch, inputs, draws=batch.overlays and not (track and inputs.are_files))
    metadata = Metadata(batch.pattern, batch.table, list(inputs.photos))
    if series_by and series_by not in metadata.columns:
        raise MidribError(f"--series-by takes a column of --pattern or --table, not '{series_by}'.")
    if editor and not inputs.are_files:
        raise MidribError("--edit-in needs photos that are files.")
    if editor:
        check_room(list(inputs.photos), Format(editor), out / editor)
    own_columns = titles(metadata)
    kinds = bool(task.setup.layout), batch.parquet, tuple(own_columns.values())
    files = ResultFiles(out, "track" if track else job.name, task.provenance, *kinds)

    def write(journal: Journal) -> Season:
        results = described(journal, metadata)
        if not track:
            return publish(results, files)
        series = series_of(results, series_by and own_columns[series_by])
        results = tracked(series, lambda name: next(described([journal[name]], metadata)))
        drawn = inputs.photos if batch.overlays and inputs.are_files else {}
        season = publish(tracks.with_overlays(results, drawn, files), files)
        tracks.write_tracks(season, files)
        return season

    workers = batch.workers or pools.useful_workers(0 if inputs.is_endless else inputs.count)
    pool = pools.ray_pool(batch.ray) if batch.ray else pools.local_pool(workers)
    with inputs.opened() as shots, pool as measurer, _full_disk_explained():
        claim(out, [*files.names, REPORT_FILE])
        with journal_in(out) as journal:
            journal.start(f"{job.name} {task.provenance.as_text()}" if inputs.is_live else None)
            if job.name == CutJob.name:  # if this run fails, no old plan may stand in for its own
                (out / DETAILS_FILES[job.name]).unlink(missing_ok=True)
            with following(job.name, inputs, lambda: write(journal)) as listeners:
                run_task(task, shots, measurer, journal, out, *listeners)
            season = write(journal)
            if editor:
                labels = [as_labels(r, inputs.photos[r.file_name]) for r in journal if not r.error]
                write_labels(labels, Format(editor), out / editor)
    typer.echo("\n".join([*summary(season), f"Results are in {typer.format_filename(out)}"]))
    if season.statuses["unreadable"]:
        raise typer.Exit(SOME_UNREADABLE)


def _task(job: Job, batch: Batch, inputs: Inputs, draws: bool) -> Task:
    grid = pair(batch.grid, "--grid") if batch.grid else None
    layout = read_layout(batch.regions, grid) if batch.regions or grid else None
    camera = read_camera(batch.camera) if batch.camera else None
    setup = Setup(camera, batch.mm_per_px, batch.marker_mm, layout)
    setup.check_depth(bool(batch.depth))
    has_mm = inputs.have_depth or setup.measures_without_depth
    if isinstance(job, CutJob) and job.rules.blade_mm and not has_mm:
        raise MidribError("--blade-mm needs depth, a calibrated plane or a scale.")
    if batch.parquet:
        needs("parquet", "pyarrow")
    keeps_frames = inputs.is_live and bool(batch.every)
    return Task.of(job, setup, overlays=draws, label_pngs=batch.label_pngs, frames=keeps_frames)


@contextmanager
def _full_disk_explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise MidribError(
            f"The disk is full ({error.strerror}). Finished photos are kept: "
            "make room and repeat the command."
        ) from error
