"""Progress of long work, on stderr."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_LINES = 15

logger = logging.getLogger(__name__)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, with a bar on a terminal and an occasional log line elsewhere."""
    if sys.stderr.isatty():
        from rich import progress
        from rich.console import Console

        columns = (*progress.Progress.get_default_columns()[:2], progress.MofNCompleteColumn())
        with progress.Progress(
            *columns,
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        ) as bar:
            yield from bar.track(items, total=total, description=description)
        return
    started = last_line = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if done != total and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            left = timedelta(seconds=round((last_line - started) * ((total or 0) / done - 1)))
            rest = f" of {total:,}, about {left} left" if total else ""
            logger.info("%s: %s%s", description, f"{done:,}", rest)
