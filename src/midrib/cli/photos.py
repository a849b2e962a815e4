"""Runs a job over photos with a progress bar, and sums up."""

from collections import Counter
from pathlib import Path

import typer

from midrib.batch.jobs import Job
from midrib.batch.run import run_job
from midrib.cli.errors import SOME_UNREADABLE
from midrib.cli.progress import progress_bar
from midrib.io.folders import find_photos
from midrib.io.labels.options import Editor, Format
from midrib.io.labels.predicted import as_labels
from midrib.io.labels.write import check_room, write_labels
from midrib.io.results import IMAGES_CSV, PhotoResult, Status


def run(
    job: Job, paths: list[Path], out: Path, overlays: bool, editor: Editor | None = None
) -> None:
    photos = find_photos(paths)
    if editor:
        check_room(list(photos), Format(editor), out / editor)
    with progress_bar() as bar:
        task = bar.add_task(job.name, total=len(photos))

        def report(result: PhotoResult) -> None:
            if result.error:
                bar.console.print(result.error)
            bar.advance(task)

        results = run_job(job, photos, out, overlays, report)
    if editor:
        labels = [as_labels(r, photos[r.file_name]) for r in results if not r.error]
        write_labels(labels, Format(editor), out / editor)
    typer.echo("\n".join([*_summary(results), f"Results are in {typer.format_filename(out)}"]))
    if any(result.error for result in results):
        raise typer.Exit(SOME_UNREADABLE)


def _summary(results: list[PhotoResult]) -> list[str]:
    statuses = Counter(str(result.status) for result in results if result.status is not Status.OK)
    count = sum(len(result.leaves) for result in results)
    lines = [f"Photos: {len(results)}{_tally(statuses)}", f"Leaves: {count}"]
    decided = [leaf for result in results for leaf in result.details if "decision" in leaf]
    if decided:
        skips = Counter(leaf["reason"] for leaf in decided if leaf["reason"])
        lines += [f"Cuts: {len(decided) - skips.total()}", f"Skips: {skips.total()}{_tally(skips)}"]
    if warnings := Counter(warning for result in results for warning in result.warnings):
        lines.append(f"Warnings, listed in {IMAGES_CSV}: {warnings.total()}{_tally(warnings)}")
    return lines


def _tally(counts: Counter[str]) -> str:
    parts = ", ".join(f"{count} {name}" for name, count in counts.most_common())
    return f" ({parts})" if parts else ""
