"""Heavy stages run through joblib: on local cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

from ..errors import CorpusError
from ..output.progress import track

T = TypeVar("T")
R = TypeVar("R")

_PATIENCE_SECONDS = 10
_on_cluster = ContextVar("on_cluster", default=False)


def spread(
    function: Callable[[T], R],
    jobs: Sequence[T],
    description: str,
    *,
    processes: bool = True,
    threads: bool = False,
) -> Iterator[R]:
    """Yield `function(job)` for each job, in order, showing progress.

    Pass `processes=False` for work that is too small to repay starting them, or that fills the
    cores by itself. It then runs in this process, unless there is a cluster; with `threads`,
    which suit work that releases the GIL, it runs in a thread for each core.
    """
    results: Iterator[R] = map(function, jobs)
    if len(jobs) > 1 and (processes or threads or _on_cluster.get()):
        from joblib import Parallel, delayed

        # joblib leaves large arguments on one Dask worker, and they die with it. Bound to the
        # function they stay with the scheduler, which can hand the job to another worker.
        calls = (delayed(partial(function, job))() for job in jobs)
        prefer = "threads" if threads else None
        results = Parallel(n_jobs=-1, batch_size=1, return_as="generator", prefer=prefer)(calls)
    return track(results, description, total=len(jobs))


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
        outer = _on_cluster.set(True)
        try:
            with parallel_config(backend="dask", client=client):
                yield
        finally:
            _on_cluster.reset(outer)
