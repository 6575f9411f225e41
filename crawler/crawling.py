"""The loop of a crawl: claim a few visits, make them, and retry what failed."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any

from sqlalchemy.exc import InterfaceError, OperationalError

from corpus.database import Database, cause
from corpus.errors import CorpusError
from corpus.ingest.revising import erase_missing

from .failures import Outage
from .fetching.fetcher import Fetcher
from .progress import showing_progress
from .run import Run
from .state import crawls
from .state.checkpoints import Checkpoints
from .state.lock import CrawlLock
from .state.visit import Stage
from .summary import Summary, summarise
from .targets import is_local
from .visits import make
from .visits.concluding import conclude, suspend_closed_forums

_ATTEMPTS_BETWEEN_STAGES = 2
_FAILURES_THAT_END_RETRIES = 20
_LEAST_PAUSE = 0.1  # seconds before retries
_DATABASE_PATIENCE = 15 * 60

logger = logging.getLogger(__name__)


async def crawl(
    db: Database,
    given: Mapping[str, Any],
    fetcher: Fetcher,
    report: Callable[[Summary], None],
    on_stored: Callable[[int], None] | None = None,
) -> None:
    """Crawl as the `given` options ask. `report` gets a summary, even of an interrupted run.

    `on_stored` hears the number of new posts after each transaction that stored some.
    """
    with CrawlLock(db) as lock:
        run = Run(db, given, fetcher, on_stored)
        if fetcher.pace.delay < 1 and not all(map(is_local, run.options.addresses)):
            logger.warning("DOWNLOAD_DELAY is under 1 s, which is meant for the practice network.")
        try:
            async with showing_progress(run):
                await _outlasting_restarts(run, lock)
        except asyncio.CancelledError:
            report(_close(run, finished=False))
            raise
        report(_close(run, finished=True))


async def _outlasting_restarts(run: Run, lock: CrawlLock) -> None:
    """Work, and take up the work again if the database server goes away and comes back."""
    down_since, pages = 0.0, -1
    while True:
        try:
            return await _work(run, lock)
        except (InterfaceError, OperationalError) as error:
            # The server's own complaints, such as a full disk, are not cured by waiting.
            state = getattr(error.orig, "sqlstate", None) or "08"
            if run.db.is_sqlite or not state.startswith(("08", "57")):
                raise
            if pages != run.pages_read.total():
                down_since, pages = monotonic(), run.pages_read.total()
                logger.warning("Waiting for the database: %s", cause(error))
            if monotonic() - down_since > _DATABASE_PATIENCE:
                raise
            await asyncio.sleep(0.5)


async def _work(run: Run, lock: CrawlLock) -> None:
    pace = run.reader.fetcher.pace
    with run.db.write() as connection:
        run.seed(connection)
    checkpoints = Checkpoints(run.db)
    stage: int = Stage.LISTS
    is_concluded = False
    while not pace.out_of_patience:
        lock.renew()
        checkpoints.make_if_due()
        with run.db.read() as connection:
            batch = run.frontier.claim(connection, pace.at_once)
        if not batch or batch[0].stage > stage:
            if await _retry(run, _ATTEMPTS_BETWEEN_STAGES if batch else Outage.tries):
                continue
            if not batch:
                if is_concluded:
                    return
                await conclude(run)
                is_concluded = True
                continue
        stage, is_concluded = batch[0].stage, False
        visits = (make(run, visit) for visit in batch)
        for outcome in await asyncio.gather(*visits, return_exceptions=True):
            if outcome is not None:
                raise outcome
    raise CorpusError(
        "The server has stopped answering. Nothing is lost: run the same command later to resume."
    )


async def _retry(run: Run, fewer_than: int) -> bool:
    """Queue failed pages again, and say if there were any."""
    pace = run.reader.fetcher.pace
    if pace.failures >= _FAILURES_THAT_END_RETRIES:
        return False
    with run.db.write() as connection:
        queued = run.frontier.retry(connection, fewer_than=fewer_than)
    if queued:
        run.failed_profiles.clear()
        await asyncio.sleep(max(pace.delay, _LEAST_PAUSE))
    return bool(queued)


def _close(run: Run, *, finished: bool) -> Summary:
    with run.db.write() as connection:
        erased = 0
        if finished:  # Until then, a page still to be read may show a missing post.
            erased = erase_missing(connection, run.crawl.source_id, run.crawl.run_started_at)
            suspend_closed_forums(run, connection)
            crawls.finish(connection, run.crawl)
        run.authors.prune(connection)
    with run.db.read() as connection:
        return summarise(run, connection, finished=finished, erased=erased)
