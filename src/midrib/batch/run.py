"""Measures a stream of photos, skipping those that the journal already has."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from pathlib import Path

from midrib.batch.measure import Measured, Task
from midrib.batch.pools import Pool
from midrib.io.atomic import replacing
from midrib.io.journal import Journal
from midrib.io.results import PhotoResult
from midrib.sources.shot import Shot


def run_task(
    task: Task,
    shots: Iterable[Shot | None],
    pool: Pool,
    journal: Journal,
    out: Path,
    on_photo: Callable[[PhotoResult | None], None],
    on_pause: Callable[[], None],
) -> None:
    """None in `shots` is a pause. `on_photo` gets None for a photo that was done before."""
    pending: deque[tuple[str, Future[Measured]]] = deque()

    def finish(leave: int) -> None:
        while len(pending) > leave:
            key, future = pending.popleft()
            result, files = future.result()
            journal.forget(result.file_name)  # its pictures are about to be another result's
            for path in task.files(result.file_name).values():
                _write(out / path, files.get(path))
            journal.save("" if result.error else key, result)  # an error is tried again
            on_photo(result)

    for shot in shots:
        if shot is None:
            finish(0)
            on_pause()
            continue
        key = f"{task.job.name} {task.provenance.as_text()} {shot.identity}"
        if journal.enlist(shot.name, key, list(task.files(shot.name).values())):
            on_photo(None)
        else:
            pending.append((key, pool.submit(task, shot)))
            finish(pool.backlog)
    finish(0)


def _write(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)  # of an earlier photo by this name
        return
    with replacing(path) as draft:
        draft.write_bytes(content)
