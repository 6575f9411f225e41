"""What a run kept, dropped and could not read."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from corpus.database.crawl_state import coverage, describe_coverage
from corpus.database.schema import IS_SUSPENDED, frontier, missing_posts
from corpus.ingest import Tally

from .kinds import Kind, page_url
from .run import Run
from .state.crawls import in_scope
from .state.frontier import FAILED
from .state.posts import count_usable_authors

_LISTED = 50


@dataclass(frozen=True)
class Summary:
    finished: bool
    forums: int
    requests: int
    usable_authors: int
    tally: Tally
    edited: int
    missing: int  # posts in the database that the site no longer shows
    erased: int
    closed_profiles: int
    suspended: int  # authors in the database whose forum has closed to guests
    coverage: dict[str, str]  # forum's address: what it gave
    ended: dict[str, str]  # forum's address: why
    failed: dict[str, str]  # page's address: why
    read_nothing: bool
    unknown_labels: tuple[str, ...]  # of dates, where no profile has shown a birth date

    def __str__(self) -> str:
        changes = {
            "Edited posts replaced": self.edited,
            "Posts no longer shown, left out until a later run erases or finds them": self.missing,
            "Posts erased": self.erased,
            "Profiles closed to guests": self.closed_profiles,
            "Authors left out until their profiles can be read again": self.suspended,
        }
        lines = [
            f"{'Finished' if self.finished else 'Stopped'}. Forums: {self.forums:,}. "
            f"Requests: {self.requests:,}. "
            f"Usable authors in the database: {self.usable_authors:,}.",
            f"Kept {self.tally.stored:,} of {self.tally.seen:,} new posts."
            + (" Dropped:" if self.tally.dropped else ""),
            *(f"  {reason}: {count:,}" for reason, count in self.tally.dropped.most_common()),
            *(f"{what}: {count:,}." for what, count in changes.items() if count),
            *_listed("Coverage", self.coverage, most=len(self.coverage)),
            *_listed("Forums ended", self.ended),
            *_listed("Pages that failed, which the next run tries again", self.failed),
        ]
        if not self.finished:
            lines.append("Nothing is lost: run the same command again to resume.")
        return "\n".join(lines)

    def counters(self) -> dict[str, int]:
        """The figures, under names for Scrapy's stats."""
        return {
            "forums/crawled": self.forums,
            "forums/ended": len(self.ended),
            "authors/usable": self.usable_authors,
            "authors/suspended": self.suspended,
            "profiles/closed": self.closed_profiles,
            "pages/failed": len(self.failed),
            "posts/stored": self.tally.stored,
            "posts/edited": self.edited,
            "posts/missing": self.missing,
            "posts/erased": self.erased,
            **{f"posts/dropped/{reason}": count for reason, count in self.tally.dropped.items()},
        }

    @property
    def complaint(self) -> str | None:
        """Why nothing could be read, if that is so."""
        if self.unknown_labels:
            return (
                "No profile showed a birth date, but some have dates under labels that are not "
                f"known: {', '.join(self.unknown_labels)}. If one is the birth date, give it "
                "as birth_date_label in a selectors file, and crawl with -a recheck_days=0."
            )
        if not self.read_nothing:
            return None
        place, why = next(iter((self.ended | self.failed).items()), ("The directory", "no forums"))
        return (
            f"No posts could be read. {place}: {why}. Check the address; "
            "`scrapy probe URL` shows what a forum lets a guest read."
        )


def summarise(run: Run, connection: Connection, *, finished: bool, erased: int) -> Summary:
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
    covered = coverage(connection, run.crawl.id)
    checks = run.checks.values()
    is_dateless = not any(check.shows_birth_dates for check in checks)
    labels = {label for check in checks for label in check.unknown_labels}
    gave_nothing = finished and not any(forum["stored"] for forum in covered)
    return Summary(
        finished,
        len(forums),
        run.reader.fetcher.requests,
        count_usable_authors(connection),
        run.tally,
        run.edits,
        connection.execute(select(func.count()).select_from(missing_posts)).scalar_one(),
        erased,
        run.closed_profiles,
        connection.execute(select(func.count()).where(IS_SUSPENDED)).scalar_one(),
        {forum["address"]: describe_coverage(forum) for forum in covered},
        ended,
        failed,
        read_nothing=finished and had_trouble and not _made_headway(run, connection, len(ended)),
        unknown_labels=tuple(sorted(labels)) if gave_nothing and is_dateless else (),
    )


def _made_headway(run: Run, connection: Connection, forums_ended: int) -> bool:
    """Whether this run read posts, or found in a forum's lists that those it has are current."""
    some_open = forums_ended < len(run.forums.by_id)
    # Threads give nothing on a forum that is ended before any author's profile is read.
    knows_authors = some_open or run.pages_read[Kind.PROFILE] or run.tally.stored
    if run.pages_read[Kind.POSTS] or (run.pages_read[Kind.THREAD] and knows_authors):
        return True
    with_posts = frontier.c.kind.in_((Kind.POSTS, Kind.THREAD)), frontier.c.fingerprint.is_not(None)
    earlier = select(frontier.c.listing).where(*with_posts, in_scope(run.crawl.id)).limit(1)
    return bool(run.pages_read) and some_open and connection.scalar(earlier) is not None


def _listed(heading: str, reasons: dict[str, str], most: int = _LISTED) -> list[str]:
    if not reasons:
        return []
    lines = [f"  {place}: {why}" for place, why in reasons.items()]
    rest = [f"  and {len(lines) - most:,} more"] if len(lines) > most else []
    return [f"{heading} ({len(lines):,}):", *lines[:most], *rest]
