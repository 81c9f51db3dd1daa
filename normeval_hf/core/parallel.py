"""Running independent tasks here, on all cores, or on a Dask cluster, always through joblib."""

import signal
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache, partial
from itertools import islice
from typing import Any

from threadpoolctl import ThreadpoolController

from normeval_hf.core.errors import InputError, cause
from normeval_hf.core.options import Options

_WORTH_PROCESSES = 5.0  # seconds of work; a worker process needs two to import scikit-learn
_WORTH_STARTED_PROCESSES = 0.5  # joblib keeps its workers, so a later job finds them ready
_processes_started = False
_thread_pools = cache(ThreadpoolController)


def on_cores[T](
    work: Callable[..., T], tasks: list[tuple[Any, ...]], options: Options
) -> Iterator[T]:
    """The results in order. The first task's time decides between threads and processes."""
    import joblib

    global _processes_started
    if options.scheduler:
        yield from on_cluster(partial(_calmly, work), tasks, options.scheduler)
        return
    with _calm():  # here for all threads, which would undo each other's settings
        start = time.monotonic()
        first = work(*tasks[0])
        seconds_left = (time.monotonic() - start) * (len(tasks) - 1)
        yield first
        workers = min(options.workers or joblib.cpu_count(), len(tasks))
        worth_processes = _WORTH_STARTED_PROCESSES if _processes_started else _WORTH_PROCESSES
        if seconds_left > worth_processes:
            if workers > 1:
                _processes_started = True
            with _deaf_children():
                results = _start(partial(_calmly, work), tasks[1:], workers, "loky")
        else:
            results = _start(work, tasks[1:], workers, "threading")
        with closing(results):  # which stops the workers if the run is given up
            yield from results


def _start[T](
    work: Callable[..., T], tasks: list[tuple[Any, ...]], workers: int, backend: str
) -> Generator[T]:
    import joblib

    run = joblib.Parallel(workers, backend, return_as="generator", max_nbytes=None)
    return run(joblib.delayed(work)(*task) for task in tasks)


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Workers inherit blocked signals, so Ctrl-C reaches only this process, which stops them."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    for tracker in (resource_tracker, loky_tracker):
        tracker.ensure_running()  # its start would unblock them
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _calm() -> Iterator[None]:
    """One BLAS thread is faster on problems of this size, and sums the same way on any machine."""
    with _thread_pools().limit(limits=1, user_api="blas"), warnings.catch_warnings(action="ignore"):
        yield


def _calmly[T](work: Callable[..., T], *task: Any) -> T:
    with _calm():
        return work(*task)


def on_cluster[T](
    work: Callable[..., T], tasks: Iterable[tuple[Any, ...]], scheduler: str
) -> Iterator[T]:
    try:
        import joblib
        from distributed import Client
    except ImportError as error:
        raise InputError('scheduler needs Dask: pip install "dask[distributed]"') from error
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(scheduler, timeout=10, set_as_default=False))
        except Exception as error:
            raise InputError(f"No Dask scheduler at {scheduler!r}: {cause(error)}.") from error
        # Dask's backend returns a round's results together, so rounds keep the progress moving.
        round_size = 4 * max(1, sum(client.nthreads().values()))
        pending = iter(tasks)
        while batch := list(islice(pending, round_size)):
            with joblib.parallel_config(backend="dask", client=client):
                results = joblib.Parallel(-1)(joblib.delayed(work)(*task) for task in batch)
            yield from results
