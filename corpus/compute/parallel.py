"""Heavy stages run through joblib: on local cores, or on a Dask cluster."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

from ..errors import CorpusError
from ..output.progress import track

T = TypeVar("T")
R = TypeVar("R")

_PATIENCE_SECONDS = 10
_MOST_STREAM_WORKERS = 8  # One process reads and writes for them all, and cannot feed more.
_cluster: ContextVar[Any] = ContextVar("cluster", default=None)  # Dask's client
_served: list[Callable[[Any], Any]] = []  # in a worker, the function that it runs


def spread(
    function: Callable[[T], R],
    jobs: Sequence[T],
    description: str,
    *,
    processes: bool = True,
    threads: bool = False,
    at_once: int | None = None,
) -> Iterator[R]:
    """Yield `function(job)` for each job, in order, showing progress.

    Pass `processes=False` for work that is too small to repay starting them, or that fills the
    cores by itself. It then runs in this process, unless there is a cluster; with `threads`,
    which suit work that releases the GIL, it runs in a thread for each core. `at_once` limits
    the local jobs, for work that needs much memory.
    """
    results: Iterator[R] = map(function, jobs)
    if len(jobs) > 1 and (processes or threads or _cluster.get()):
        from joblib import Parallel, cpu_count, delayed

        # joblib leaves large arguments on one Dask worker, and they die with it. Bound to the
        # function they stay with the scheduler, which can hand the job to another worker.
        calls = (delayed(partial(function, job))() for job in jobs)
        prefer = "threads" if threads else None
        count = min(at_once, cpu_count()) if at_once and not _cluster.get() else -1
        results = Parallel(count, batch_size=1, return_as="generator", prefer=prefer)(calls)
    return track(results, description, total=len(jobs))


def stream(
    function: Callable[[T], R], jobs: Iterable[T], *, processes_from: int = 8
) -> Iterator[R]:
    """Yield `function(job)` for each job, in order, reading only a few jobs ahead.

    Fewer than `processes_from` jobs run in this process. A worker gets `function` once, so what
    it remembers serves its later jobs. `jobs` is read in the caller's thread.
    """
    remaining = iter(jobs)
    first = deque(islice(remaining, processes_from))
    ordered = chain((first.popleft() for _ in range(len(first))), remaining)
    if len(first) < processes_from or (workers := _count_workers()) == 0:
        yield from map(function, ordered)
        return
    yield function(next(ordered))  # Forked workers start with whatever this has loaded.
    executor, call = _start(function, workers)
    running: deque[Any] = deque()
    try:
        for job in ordered:
            running.append(executor.submit(call, job))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()
        executor.shutdown()


def _count_workers() -> int:
    """How many jobs can run at once beside this process: none on a single core."""
    if client := _cluster.get():
        return int(sum(client.nthreads().values()))
    from joblib import cpu_count

    return min(cores, _MOST_STREAM_WORKERS) if (cores := int(cpu_count())) > 1 else 0


def _start(function: Callable[[T], R], workers: int) -> tuple[Any, Callable[[T], R]]:
    """An executor, and what to submit to it in place of `function`."""
    if client := _cluster.get():
        return client.get_executor(pure=False), partial(_call_pickled, pickle.dumps(function))
    # Forking spares each worker a second of imports, and is safe only with no other thread.
    if sys.platform == "linux" and threading.active_count() == 1:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        return ProcessPoolExecutor(workers, get_context("fork"), _serve, (function,)), _call
    from joblib.externals import loky

    return loky.ProcessPoolExecutor(workers, initializer=_serve, initargs=(function,)), _call


def _serve(function: Callable[[Any], Any]) -> None:
    """Set up a local worker. It leaves Ctrl-C to its parent, and ends if that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.freeze()  # The parent's garbage may hold its open connections.
    _served.append(function)
    parent = os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _call(job: object) -> Any:
    return _served[-1](job)


def _call_pickled(pickled: bytes, job: object) -> Any:
    return _unpickle(pickled)(job)


_unpickle = lru_cache(maxsize=1)(pickle.loads)


@contextmanager
def scheduler(address: str | None) -> Iterator[None]:
    """Send the block's heavy stages to the Dask scheduler at `address`, if there is one."""
    if not address:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise CorpusError(
            '--scheduler needs Dask. In the forumcorpus folder, run: pip install ".[dask]"'
        ) from None
    from joblib import parallel_config

    way_out = "Start `dask scheduler` and `dask worker ADDRESS`, or leave out --scheduler."
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise CorpusError(f"No Dask scheduler answers at {address} ({error}). {way_out}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            raise CorpusError(f"The scheduler at {address} has no workers. {way_out}") from None
        outer = _cluster.set(client)
        try:
            with parallel_config(backend="dask", client=client):
                yield
        finally:
            _cluster.reset(outer)
