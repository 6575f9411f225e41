"""Progress of long work, on stderr."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_FRAMES, _SECONDS_BETWEEN_LINES = 0.1, 15

logger = logging.getLogger(__name__)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, with a bar on a terminal and an occasional log line elsewhere."""
    on_terminal = sys.stderr.isatty()
    pause = _SECONDS_BETWEEN_FRAMES if on_terminal else _SECONDS_BETWEEN_LINES
    with (_bar if on_terminal else _lines)(description, total) as show:
        last_shown = time.monotonic()
        for done, item in enumerate(items, 1):
            yield item
            if done != total and time.monotonic() - last_shown > pause:
                last_shown = time.monotonic()
                show(done)


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns()[:2], progress.MofNCompleteColumn())
    with progress.Progress(
        *columns,
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        auto_refresh=False,  # Its thread would keep workers from being forked.
    ) as bar:
        row = bar.add_task(description, total=total)
        yield lambda done: bar.update(row, completed=done, refresh=True)


@contextmanager
def _lines(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    def show(done: int) -> None:
        left = timedelta(seconds=round((time.monotonic() - started) * ((total or 0) / done - 1)))
        rest = f" of {total:,}, about {left} left" if total else ""
        logger.info("%s: %s%s", description, f"{done:,}", rest)

    started = time.monotonic()
    yield show
