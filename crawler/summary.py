"""What a run kept, dropped and could not read."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from corpus.database.schema import frontier
from corpus.ingest import Tally

from .kinds import Kind, page_url
from .run import Run
from .state.crawls import in_scope
from .state.frontier import FAILED
from .state.posts import holdings

_LISTED = 50


@dataclass(frozen=True)
class Summary:
    finished: bool
    forums: int
    requests: int
    usable_authors: int
    tally: Tally
    ended: dict[str, str]  # forum's address: why
    failed: dict[str, str]  # page's address: why
    read_nothing: bool

    def __str__(self) -> str:
        lines = [
            f"{'Finished' if self.finished else 'Stopped'}. Forums: {self.forums:,}. "
            f"Requests: {self.requests:,}. "
            f"Usable authors in the database: {self.usable_authors:,}.",
            f"Kept {self.tally.stored:,} of {self.tally.seen:,} new posts."
            + (" Dropped:" if self.tally.dropped else ""),
            *(f"  {reason}: {count:,}" for reason, count in self.tally.dropped.most_common()),
            *_listed("Forums ended", self.ended),
            *_listed("Pages that failed, which the next run tries again", self.failed),
        ]
        if not self.finished:
            lines.append("Nothing is lost: run the same command again to resume.")
        return "\n".join(lines)

    @property
    def complaint(self) -> str | None:
        """Why nothing could be read, if that is so."""
        if not self.read_nothing:
            return None
        place, why = next(iter((self.ended | self.failed).items()), ("The directory", "no forums"))
        return (
            f"No posts could be read. {place}: {why}. Check the address; "
            "`scrapy probe URL` shows what a forum lets a guest read."
        )


def summarise(run: Run, connection: Connection, *, finished: bool) -> Summary:
    forums = run.forums.by_id
    failures = select(frontier).where(frontier.c.state == FAILED, in_scope(run.crawl.id))
    failed = {}
    for row in connection.execute(
        failures.order_by(*frontier.c["stage", "forum_id", "item", "start"])
    ):
        base = forums[row.forum_id].address if row.forum_id else str(run.options.directory_url)
        failed[page_url(base, Kind(row.kind), row.item, row.start)] = row.error
    ended = {forum.address: forum.ended for forum in forums.values() if forum.ended}
    had_trouble = bool(failed or ended or not forums)
    return Summary(
        finished,
        len(forums),
        run.reader.fetcher.requests,
        len(holdings(connection, run.crawl.source_id)[0]),
        run.tally,
        ended,
        failed,
        read_nothing=finished and had_trouble and not _made_headway(run, connection, len(ended)),
    )


def _made_headway(run: Run, connection: Connection, forums_ended: int) -> bool:
    """Whether this run read posts, or found in a forum's lists that those it has are current."""
    if run.pages_read[Kind.POSTS] or run.pages_read[Kind.THREAD]:
        return True
    with_posts = frontier.c.kind.in_((Kind.POSTS, Kind.THREAD)), frontier.c.fingerprint.is_not(None)
    earlier = select(frontier.c.listing).where(*with_posts, in_scope(run.crawl.id)).limit(1)
    some_open = forums_ended < len(run.forums.by_id)
    return bool(run.pages_read) and some_open and connection.scalar(earlier) is not None


def _listed(heading: str, reasons: dict[str, str]) -> list[str]:
    if not reasons:
        return []
    lines = [f"  {place}: {why}" for place, why in reasons.items()]
    rest = [f"  and {len(lines) - _LISTED:,} more"] if len(lines) > _LISTED else []
    return [f"{heading} ({len(lines):,}):", *lines[:_LISTED], *rest]
