"""How everything is timed."""

import time
from collections.abc import Callable
from statistics import median


def milliseconds(job: Callable[[], object], runs: int = 7) -> int:
    """The median, after one run to warm up."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return round(1000 * median(times[1:]))
