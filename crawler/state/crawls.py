"""Beginning a crawl, or resuming one."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from corpus.database.schema import crawl_forums, crawls, drops, frontier, profiles, seen_posts
from corpus.database.sources import CRAWL, ensure_source

from ..kinds import Kind
from ..options import TARGETS, Options
from .frontier import UNFINISHED

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Crawl:
    """One reading of some forums, however many runs it takes."""

    id: int
    source_id: int
    options: Options
    run_started_at: datetime = field(compare=False)

    @property
    def stale_before(self) -> datetime:
        """What was read before this time is read again."""
        return self.run_started_at - timedelta(days=min(self.options.recheck_days, 36_500))


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def begin(connection: Connection, given: Mapping[str, Any]) -> Crawl:
    """The crawl that the `given` options ask for.

    If they name no forums while the last crawl has work left, its forums and options are taken.
    One that began over `recheck_days` ago is followed by a new one, which reads the lists again.
    """
    started_at = now()
    source_id = ensure_source(connection, CRAWL)
    options = Options(**given)
    last = connection.execute(select(crawls).order_by(crawls.c.id.desc()).limit(1)).first()
    if last:
        before = Options(**last.options | {"forums": tuple(last.options["forums"])})
        finished = last.finished_at is not None
        if given.keys().isdisjoint(TARGETS) and (not finished or _has_work(connection, last.id)):
            # A crawl that has reached its words_per_author has only the rest left to do.
            kept = replace(before, words_per_author=None) if finished else before
            options = replace(kept, **given)
            logger.info("Going on with the forums and options of the last crawl.")
        resumed = Crawl(last.id, source_id, options, started_at)
        if options.min_words < before.min_words or options.min_age < before.min_age:
            _start_over(connection, source_id)
        elif (
            not finished
            and options.scope == before.scope
            and last.started_at >= resumed.stale_before
        ):
            this = update(crawls).where(crawls.c.id == last.id)
            connection.execute(this.values(options=asdict(options)))
            return resumed
    connection.execute(delete(frontier).where(frontier.c.forum_id.is_(None)))
    new = insert(crawls).values(options=asdict(options), started_at=started_at)
    crawl_id = connection.execute(new.returning(crawls.c.id)).scalar_one()
    return Crawl(crawl_id, source_id, options, started_at)


def finish(connection: Connection, crawl: Crawl) -> None:
    connection.execute(update(crawls).where(crawls.c.id == crawl.id).values(finished_at=now()))


def in_scope(crawl_id: int) -> ColumnElement[bool]:
    """The condition on `frontier` for the pages of a crawl's forums and directory."""
    asked = select(crawl_forums.c.forum_id).where(crawl_forums.c.crawl_id == crawl_id)
    return frontier.c.forum_id.in_(asked) | (frontier.c.kind == Kind.DIRECTORY)


def _has_work(connection: Connection, crawl_id: int) -> bool:
    work = select(frontier.c.listing).where(UNFINISHED, in_scope(crawl_id))
    return connection.scalar(work.limit(1)) is not None


def _start_over(connection: Connection, source_id: int) -> None:
    """Rejected text is never stored, so what looser rules would keep must be fetched again."""
    logger.info("min_words or min_age is lower than last time, so all posts are read again.")
    connection.execute(delete(frontier))
    connection.execute(delete(seen_posts))
    connection.execute(delete(drops).where(drops.c.source_id == source_id))
    connection.execute(delete(profiles).where(profiles.c.refusal == "under_age"))
