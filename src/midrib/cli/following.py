"""What happens while a run lasts: progress, and the files of an endless one."""

import math
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from midrib.cli.inputs import Inputs
from midrib.cli.progress import progress_bar
from midrib.io.results import PhotoResult

WRITING_SHARE = 0.1  # of an endless run's time, at most, goes on rewriting its files


@contextmanager
def following(
    title: str, inputs: Inputs, write: Callable[[], object]
) -> Iterator[tuple[Callable[[PhotoResult | None], None], Callable[[], None]]]:
    """Shows progress. An endless run also keeps its files current, and ends when told to stop."""
    due, is_behind = 0.0, False

    def catch_up() -> None:
        nonlocal due, is_behind
        if inputs.is_endless and is_behind and (started := time.monotonic()) >= due:
            write()
            due, is_behind = started + (time.monotonic() - started) / WRITING_SHARE, False

    def on_photo(result: PhotoResult | None) -> None:
        nonlocal is_behind
        if result and result.error:
            named = result.file_name in result.error
            bar.console.print(result.error if named else f"{result.file_name}: {result.error}")
        bar.advance(clock)
        is_behind = True
        if result:
            catch_up()

    if inputs.is_endless:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    with progress_bar() as bar, suppress(*[KeyboardInterrupt] * inputs.is_endless):
        clock = bar.add_task(title, total=inputs.count if inputs.count < math.inf else None)
        yield on_photo, catch_up
