"""Which threads and members' posts to read, and from where.

A pass reads one such listing from start to end. Between passes only its new posts are read.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, func, select, update

from corpus.database import batches
from corpus.database.schema import authors, frontier, missing_posts, posts

from ..kinds import Kind
from .crawls import Crawl
from .frontier import DONE, IN_LISTING, UNFINISHED, Frontier
from .visit import Stage, Visit

_FIRST = frontier.c.listing.in_(bindparam("listings")), frontier.c.start == 0
_FIRST_PAGES = select(
    *frontier.c["listing", "size", "state", "listed_in", "began_at", "gap", "settled"]
).where(*_FIRST)
_LISTED = update(frontier).where(*_FIRST)
_LAST_READ = select(func.max(frontier.c.start)).where(IN_LISTING, frontier.c.state == DONE)
_IS_UNFINISHED = select(exists().where(IN_LISTING, UNFINISHED))


class Listings:
    def __init__(self, crawl: Crawl, frontier: Frontier) -> None:
        self._crawl = crawl
        self._frontier = frontier

    def offer(self, connection: Connection, listed: Sequence[Visit]) -> None:
        """Of the first pages that a list leads to, queue those that are new, changed or old."""
        listed = [replace(first, listed_in=self._crawl.id) for first in listed]
        known = _first_pages(connection, listed)
        self._frontier.add(connection, [first for first in listed if first.listing not in known])
        for first in listed:
            if row := known.get(first.listing):
                self._catch_up(connection, first, row)
        if known:
            connection.execute(_LISTED, {"listings": list(known), "listed_in": self._crawl.id})

    def restart(self, connection: Connection, first: Visit) -> None:
        """Queue a new pass."""
        self._frontier.drop_after(connection, first)
        unread = dict.fromkeys(("began_at", "marks", "met", "gap", "fingerprint"))
        self._frontier.requeue(connection, first, settled=False, **unread)

    def restart_author(self, connection: Connection, pseudonym: str, user_id: int) -> None:
        """Queue a new pass over an author's posts on each forum."""
        theirs = frontier.c.pseudonym == pseudonym, frontier.c.kind == Kind.POSTS
        firsts = select(*frontier.c["forum_id", "size", "listed_in"]).where(frontier.c.start == 0)
        for row in connection.execute(firsts.where(*theirs)).all():
            first = self._frontier.first_page(
                Kind.POSTS, row.forum_id, user_id, pseudonym=pseudonym, size=row.size
            )
            self.restart(connection, replace(first, listed_in=row.listed_in))

    def queue_rechecks(self, connection: Connection, forum_id: int, kind: Kind) -> None:
        """Queue a pass over each listing whose stored posts are in doubt.

        They are if it is old or was never read, if one is missing, or if no list leads to it now.
        """
        lists_are_whole = self.lists_are_whole(connection, forum_id)
        for batch in batches(self._holding_posts(connection, forum_id, kind)):
            known = _first_pages(connection, [first for first, _ in batch])
            for first, misses_posts in batch:
                row = known.get(first.listing)
                if row is not None and row.listed_in == self._crawl.id:
                    first = replace(first, size=row.size, listed_in=row.listed_in)
                if row is None or self._is_in_doubt(row, misses_posts, lists_are_whole):
                    self.restart(connection, replace(first, stage=Stage.OLD_POSTS))

    def has_read_a_list(self, connection: Connection, forum_id: int) -> bool:
        read = _lists_of(forum_id), ~UNFINISHED, frontier.c.crawl_id == self._crawl.id
        return bool(connection.scalar(select(exists().where(*read))))

    def lists_are_whole(self, connection: Connection, forum_id: int) -> bool:
        """Whether this crawl has read the forum's lists, but for those that were refused it."""
        unread = exists().where(_lists_of(forum_id), UNFINISHED, frontier.c.attempts != 1)
        return self.has_read_a_list(connection, forum_id) and not connection.scalar(select(unread))

    def _catch_up(self, connection: Connection, first: Visit, row: Any) -> None:
        is_resized = first.size != row.size
        if self._is_old(row):
            is_urgent = is_resized or connection.scalar(_IS_UNFINISHED, {"of": first.listing})
            self.restart(connection, first if is_urgent else replace(first, stage=Stage.OLD_POSTS))
        elif row.began_at is None:
            self._frontier.change(connection, first, size=first.size)
        elif row.listed_in != self._crawl.id and (is_resized or first.size is None):
            # Offsets that were saved before posts were deleted would now skip others.
            has_shrunk = first.size is not None and first.size < (row.size or 0)
            if has_shrunk or (is_resized and not row.settled):
                self.restart(connection, first)
            elif row.settled:
                self._read_new_posts(connection, first)

    def _read_new_posts(self, connection: Connection, first: Visit) -> None:
        """A thread grows at its end, a member's posts at their head."""
        if not (first.kind is Kind.THREAD and self.reopen_end(connection, first)):
            self._frontier.reopen(connection, first, even_if_recent=True)
        self._frontier.change(connection, first, size=first.size, item=first.item, settled=False)

    def reopen_end(self, connection: Connection, visit: Visit) -> bool:
        """Queue the last page read of a listing, if that is not its first."""
        if start := connection.scalar(_LAST_READ, {"of": visit.listing}):
            last = visit.at(start, promised=False)
            self._frontier.reopen(connection, last, even_if_recent=True)
        return bool(start)

    def _is_old(self, row: Any) -> bool:
        if row.began_at is None:
            return bool(row.state == DONE)
        return bool(row.began_at < self._crawl.stale_before)

    def _is_in_doubt(self, row: Any, misses_posts: bool, lists_are_whole: bool) -> bool:
        has_vanished = lists_are_whole and row.listed_in not in (None, self._crawl.id)
        is_from_earlier_run = row.began_at and row.began_at < self._crawl.run_started_at
        return self._is_old(row) or has_vanished or bool(misses_posts and is_from_earlier_run)

    def _holding_posts(
        self, connection: Connection, forum_id: int, kind: Kind
    ) -> list[tuple[Visit, bool]]:
        """The first page of each listing with stored posts, and whether one of them is missing."""
        by_author = kind is Kind.POSTS
        group = authors.c["user_id", "pseudonym"] if by_author else (posts.c.thread_id,)
        misses = func.max(case((missing_posts.c.post_id.is_(None), 0), else_=1))
        held = (
            select(misses, *group)
            .select_from(posts.join(authors).outerjoin(missing_posts))
            .where(posts.c.forum_id == forum_id, ~authors.c.withdrawn, group[0].is_not(None))
            .group_by(*group)
        )
        return [
            (
                self._frontier.first_page(
                    kind, forum_id, int(row[1]), pseudonym=row[2] if by_author else None
                ),
                bool(row[0]),
            )
            for row in connection.execute(held)
        ]


def _lists_of(forum_id: int) -> ColumnElement[bool]:
    return (frontier.c.forum_id == forum_id) & (frontier.c.stage == Stage.LISTS)


def _first_pages(connection: Connection, firsts: Sequence[Visit]) -> dict[int, Any]:
    listings = {"listings": [first.listing for first in firsts]}
    return {row.listing: row for row in connection.execute(_FIRST_PAGES, listings)}
