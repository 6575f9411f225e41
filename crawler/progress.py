"""A line of progress: kept up to date on a terminal, and logged now and then elsewhere."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from time import monotonic

from sqlalchemy import Connection, case, func, select
from sqlalchemy.exc import DBAPIError

from corpus.database.schema import frontier, profiles

from .kinds import POSTS_A_PAGE, Kind
from .run import Run
from .state.frontier import WAITING
from .state.posts import count_posts, count_usable_authors

_SECONDS_BETWEEN_ESTIMATES = 15
# Until the crawl has its own figures.
_SHARE_SHOWING_A_BIRTH_DATE = 0.25
_KEPT_WORDS_A_PAGE = 300

logger = logging.getLogger(__name__)


@asynccontextmanager
async def showing_progress(run: Run) -> AsyncIterator[None]:
    with run.db.read() as connection:
        posts_before = count_posts(connection, run.crawl.source_id)
    on_terminal = sys.stderr.isatty() and logger.isEnabledFor(logging.INFO)
    with _live_line() if on_terminal else nullcontext(logger.info) as show:
        every = 0.5 if on_terminal else _SECONDS_BETWEEN_ESTIMATES
        ticking = asyncio.create_task(_tick(run, posts_before, show, every))
        try:
            yield
        finally:
            ticking.cancel()


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} seconds"


async def _tick(run: Run, posts_before: int, show: Callable[[str], None], every: float) -> None:
    fetcher = run.reader.fetcher
    started = next_estimate = monotonic()
    requests_in_all, usable_authors = 0.0, 0
    await asyncio.sleep(0.5)
    while True:
        if (asked := monotonic()) >= next_estimate:
            with suppress(DBAPIError), run.db.read() as connection:  # The crawl reports an outage.
                requests_in_all = fetcher.requests + _requests_left(run, connection)
                usable_authors = count_usable_authors(connection)
            usual = min(_SECONDS_BETWEEN_ESTIMATES, asked - started)
            # On a large corpus, counting takes seconds.
            next_estimate = monotonic() + max(usual, 30 * (monotonic() - asked))
        seconds_each = max(fetcher.pace.delay, (monotonic() - started) / max(fetcher.requests, 1))
        left = max(0, requests_in_all - fetcher.requests) * seconds_each
        show(
            f"forums: {len(run.forums.by_id):,} | usable authors: {usable_authors:,} | "
            f"posts: {posts_before + run.tally.stored:,} | requests: {fetcher.requests:,} | "
            f"time left: {duration(left)}"
        )
        await asyncio.sleep(every)


def _requests_left(run: Run, connection: Connection) -> float:
    """A listing's stated size gives its pages. A stranger's are read only if they show an age."""
    read, refused = connection.execute(select(func.count(), func.count(profiles.c.refusal))).one()
    share = (read - refused + 4 * _SHARE_SHOWING_A_BIRTH_DATE) / (read + 4)
    later_pages = case(
        (frontier.c.size > frontier.c.start, frontier.c.size - frontier.c.start), else_=0
    )
    is_stranger = (frontier.c.kind == Kind.POSTS) & (frontier.c.start == 0)
    groups = select(is_stranger.label("stranger"), func.count(), func.sum(later_pages))
    total = 0.0
    for stranger, listings, rows in connection.execute(
        groups.where(frontier.c.state == WAITING).group_by("stranger")
    ):
        pages = listings / 2 + int(rows) / POSTS_A_PAGE
        if run.options.words_per_author and stranger:
            pages = min(pages, listings * run.options.words_per_author / _KEPT_WORDS_A_PAGE)
        total += listings + share * pages if stranger else max(listings, pages)
    return total


@contextmanager
def _live_line() -> Iterator[Callable[[str], None]]:
    from rich.console import Console
    from rich.live import Live

    terminal = sys.stderr
    console = Console(file=terminal, highlight=False)
    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:
        # Log lines must pass through the display, to appear above it.
        logs = [h for h in logging.root.handlers if getattr(h, "stream", None) is terminal]
        for handler in logs:
            handler.setStream(sys.stderr)  # type: ignore[attr-defined]
        try:
            yield lambda line: live.update(line, refresh=True)
        finally:
            for handler in logs:
                handler.setStream(terminal)  # type: ignore[attr-defined]
