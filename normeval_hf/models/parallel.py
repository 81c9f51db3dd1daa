"""Running independent tasks here, on all cores, or on a Dask cluster, always through joblib."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any, TypeVar

import joblib

from normeval_hf.errors import InputError, cause
from normeval_hf.options import Options

T = TypeVar("T")
_WORTH_PROCESSES = 5.0  # seconds of work; a worker process needs two to import scikit-learn
_processes_started = False


def on_cores(work: Callable[..., T], tasks: list[tuple[Any, ...]], options: Options) -> Iterator[T]:
    """The results in order. The first task's time decides between threads and processes."""
    global _processes_started
    if options.scheduler:
        yield from on_cluster(work, tasks, options.scheduler)
        return
    start = time.monotonic()
    first = work(*tasks[0])
    expected = (time.monotonic() - start) * (len(tasks) - 1)
    yield first
    workers = min(options.workers or joblib.cpu_count(), len(tasks))
    processes = expected > (0.5 if _processes_started else _WORTH_PROCESSES)
    _processes_started |= processes and workers > 1
    backend = "loky" if processes else "threading"
    run = joblib.Parallel(workers, backend, return_as="generator", max_nbytes=None)
    yield from run(joblib.delayed(work)(*task) for task in tasks[1:])


def on_cluster(
    work: Callable[..., T], tasks: Iterable[tuple[Any, ...]], scheduler: str
) -> Iterator[T]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('scheduler needs Dask: pip install "dask[distributed]"') from error
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(scheduler, timeout=10, set_as_default=False))
        except Exception as error:
            raise InputError(f"No Dask scheduler at {scheduler!r}: {cause(error)}.") from error
        # Dask's backend returns a round's results together, so rounds keep the progress moving.
        size, pending = 4 * max(1, sum(client.nthreads().values())), iter(tasks)
        while batch := list(islice(pending, size)):
            with joblib.parallel_config(backend="dask", client=client):
                results = joblib.Parallel(-1)(joblib.delayed(work)(*task) for task in batch)
            yield from results
