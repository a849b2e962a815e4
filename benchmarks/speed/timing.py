"""How everything is timed."""

import time
from collections.abc import Callable
from statistics import median


def once_ms(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - start)


def milliseconds(job: Callable[[], object], runs: int = 7, warm_up: bool = True) -> int:
    """The median."""
    return round(median([once_ms(job) for _ in range(warm_up + runs)][warm_up:]))
