"""Where photos are measured: in this process, on this machine's cores, or on a Ray cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import cv2

from midrib.batch.measure import Measured, Task, measure
from midrib.core.device import Device
from midrib.core.errors import MidribError
from midrib.core.extras import needs
from midrib.inference.session import device
from midrib.sources.shot import Shot

ONE_THREAD = {"MIDRIB_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
PHOTOS_PER_WORKER = 6  # fewer don't pay for starting a process
WORKERS_PER_GPU = 4  # each takes some of its memory


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Task, Shot], Future[Measured]]
    backlog: int  # photos to keep in flight


def useful_workers(photos: float) -> int:
    cores = int(os.environ.get("MIDRIB_THREADS", 0)) or cv2.getNumberOfCPUs()
    cores = min(cores, WORKERS_PER_GPU) if device() is Device.CUDA else cores
    return int(max(1, min(cores, photos / PHOTOS_PER_WORKER)))


@contextmanager
def local_pool(workers: int) -> Iterator[Pool]:
    if workers == 1:
        yield Pool(_here, 0)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield Pool(lambda task, shot: pool.submit(measure, task, shot), 2 * workers)
    except BrokenExecutor as error:
        raise MidribError("A worker died, as when memory runs out. Try fewer --workers.") from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def ray_pool(address: str) -> Iterator[Pool]:
    """Photos and results travel with the tasks, so the nodes need no shared disk."""
    needs("ray", "ray")
    if device() is not Device.CPU:
        raise MidribError("--ray runs on CPUs only. Leave out --device.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray
    from ray.exceptions import RayError, RayTaskError

    try:
        ray.init(address, runtime_env={"env_vars": ONE_THREAD}, logging_level=logging.ERROR)
        remote = ray.remote(measure).options(scheduling_strategy="SPREAD")
        cores = int(ray.cluster_resources().get("CPU", 1))
        yield Pool(lambda task, shot: remote.remote(task, shot).future(), 2 * cores)
    except (RayError, ConnectionError) as error:
        cause = error.cause if isinstance(error, RayTaskError) else error
        raise MidribError(f"On the Ray cluster at {address}: {cause}") from error
    finally:
        ray.shutdown()


def _here(task: Task, shot: Shot) -> Future[Measured]:
    done: Future[Measured] = Future()
    done.set_result(measure(task, shot))
    return done


def _start_worker() -> None:
    os.environ.update(ONE_THREAD)
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
