"""What a pass over a listing has met, and whether that adds up.

A pass begins by doubting every stored post of its listing. Each page confirms some, and those
left at its end are no longer shown.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    bindparam,
    case,
    delete,
    exists,
    insert,
    select,
    update,
)

from corpus.database.schema import authors, frontier, posts, unconfirmed_posts
from corpus.ingest.revising import hide

from ..kinds import Kind
from .crawls import Crawl, now
from .frontier import DONE, IN_LISTING, UNFINISHED, VISITS, WITH_POSTS, Frontier, visit_of
from .listings import Listings
from .visit import Visit

_MOST_PASSES = 4  # in one run: a listing may never stop changing
# A forum's counts may never add up, as when they include private sections. Rereading that finds
# nothing may then cost this many pages, and this share of the pages read.
_FUTILE_PAGES, _FUTILE_SHARE = 40, 0.03

_OF_FORUM = posts.c.forum_id == bindparam("forum")
_AUTHOR = select(authors.c.id).where(authors.c.pseudonym == bindparam("item")).scalar_subquery()
_HELD = {
    Kind.POSTS: _OF_FORUM & (posts.c.author_id == _AUTHOR),
    Kind.THREAD: _OF_FORUM & (posts.c.thread_id == bindparam("item")),
}
_DOUBT = {
    kind: insert(unconfirmed_posts).from_select(
        ["post_id", "listing"], select(posts.c.id, bindparam("of", type_=BigInteger)).where(held)
    )
    for kind, held in _HELD.items()
}
_DOUBTED = unconfirmed_posts.c.listing == bindparam("of")
_FORGET_DOUBTS = delete(unconfirmed_posts).where(_DOUBTED)
_UNCONFIRMED = (
    select(posts.c.id)
    .select_from(unconfirmed_posts.join(posts).join(authors))
    .where(_DOUBTED, ~authors.c.withdrawn)
)
_PAGES = VISITS.add_columns(*frontier.c["state", "gap"]).where(IN_LISTING).order_by("start")
_MARKS = select(frontier.c.marks).where(IN_LISTING)
_SETTLE = (
    update(frontier)
    .where(IN_LISTING)
    .values(
        met=case((frontier.c.start == 0, bindparam("total")), else_=0),
        gap=bindparam("lacking"),
        settled=True,
        item=None,
    )
)


class Passes:
    def __init__(self, crawl: Crawl, frontier: Frontier, listings: Listings) -> None:
        self._crawl = crawl
        self._frontier = frontier
        self._listings = listings
        self._outcomes: dict[int, list[int | None]] = defaultdict(list)  # of repeated passes
        self._futile_pages: Counter[int | None] = Counter()  # by forum
        self._pages: Counter[int | None] = Counter()

    def begin(self, connection: Connection, visit: Visit) -> bool:
        """Begin a pass if `visit` is the first page of one. True if it has posts to confirm."""
        if visit.start or visit.began_at:
            return False
        self._frontier.drop_after(connection, visit)
        self._frontier.change(connection, visit, began_at=now(), size=visit.size)
        connection.execute(_FORGET_DOUBTS, _names(visit))
        connection.execute(_DOUBT[visit.kind], _names(visit))
        return self.has_unconfirmed(connection, visit)

    def holds_posts(self, connection: Connection, visit: Visit) -> bool:
        return bool(connection.scalar(select(exists().where(_HELD[visit.kind])), _names(visit)))

    def has_unconfirmed(self, connection: Connection, visit: Visit) -> bool:
        return connection.scalar(_UNCONFIRMED, {"of": visit.listing}) is not None

    def marks(self, connection: Connection, visit: Visit) -> set[int]:
        """The posts that the listing has shown since its last pass began."""
        pages = connection.scalars(_MARKS, {"of": visit.listing})
        return {mark for marks in pages for mark in marks or ()}

    def page_before(self, connection: Connection, visit: Visit) -> Visit | None:
        """The nearest earlier page that was read."""
        pages = connection.execute(_PAGES, {"of": visit.listing}).all()
        read = [page for page in pages if page.start < visit.start and page.state == DONE]
        return visit_of(read[-1]) if read and read[-1].marks else None

    def hide_unconfirmed(
        self, connection: Connection, visit: Visit, *, later_than: datetime | None = None
    ) -> None:
        which = _UNCONFIRMED.where(posts.c.posted_at > later_than) if later_than else _UNCONFIRMED
        unmet = connection.scalars(which, {"of": visit.listing}).all()
        hide(connection, unmet, self._crawl.run_started_at)

    def repeat(self, connection: Connection, visit: Visit, outcome: int | None = None) -> bool:
        """Queue another pass, unless this run has made too many."""
        outcomes = self._outcomes[visit.listing]
        first = connection.execute(_PAGES, {"of": visit.listing}).first()
        if first is None or len(outcomes) + 1 >= _MOST_PASSES:
            return False
        outcomes.append(outcome)
        again = replace(visit.at(0), size=first.size, listed_in=first.listed_in)
        self._listings.restart(connection, again)
        return True

    def settle(self, connection: Connection, visit: Visit, *, counting: bool = True) -> None:
        """If no page of the listing is left, accept what it showed or else read it again.

        Without `counting`, the posts met are not expected to reach the stated number.
        """
        pages = connection.execute(_PAGES, {"of": visit.listing}).all()
        if not pages or any(page.state != DONE for page in pages) or not pages[0].began_at:
            return
        first = pages[0]
        marks = frozenset(mark for page in pages for mark in page.marks or ())
        gap = 0 if first.size is None else first.size - len(marks)
        self._pages[visit.forum_id] += len(pages)
        if first.gap is not None:  # Only the new posts were read.
            if counting and gap not in (0, first.gap) and self.repeat(connection, visit):
                return
        else:
            unconfirmed = self.has_unconfirmed(connection, visit)
            # Posts written since the count was stated explain a surplus.
            adds_up = not counting or (first.size is not None and gap <= 0)
            is_doubtful = not adds_up and (unconfirmed or (gap and self._heeds_counts(visit)))
            if hash(marks) in self._outcomes.get(visit.listing, ()):  # Two passes agree.
                self._futile_pages[visit.forum_id] += len(pages)
            elif is_doubtful and self.repeat(connection, visit, hash(marks)):
                return
            if unconfirmed:
                self.hide_unconfirmed(connection, visit)
        connection.execute(_SETTLE, {"of": visit.listing, "total": len(marks), "lacking": gap})

    def settle_all(self, connection: Connection, in_scope: ColumnElement[bool]) -> None:
        """Settle the listings whose last page to be read was not their last."""
        open_ = VISITS.where(
            in_scope,
            frontier.c.kind.in_(WITH_POSTS),
            frontier.c.start == 0,
            frontier.c.state == DONE,
            frontier.c.item.is_not(None),
        )
        for row in connection.execute(open_).all():
            self.settle(connection, visit_of(row))

    def hide_threadless(self, connection: Connection, forum_id: int) -> None:
        """Once this run has read every thread, a post that none of them has claimed is gone.

        Only a member's list of posts can leave a post without a thread.
        """
        is_old = (frontier.c.start == 0) & (frontier.c.began_at < self._crawl.run_started_at)
        threads = frontier.c.forum_id == forum_id, frontier.c.kind == Kind.THREAD
        unread = exists().where(*threads, UNFINISHED | is_old)
        lists_are_whole = self._listings.lists_are_whole(connection, forum_id)
        if lists_are_whole and not connection.scalar(select(unread)):
            theirs = select(posts.c.id).join(authors).where(~authors.c.withdrawn)
            loose = theirs.where(posts.c.forum_id == forum_id, posts.c.thread_id.is_(None))
            hide(connection, connection.scalars(loose).all(), self._crawl.run_started_at)

    def _heeds_counts(self, visit: Visit) -> bool:
        allowed = _FUTILE_PAGES + _FUTILE_SHARE * self._pages[visit.forum_id]
        return self._futile_pages[visit.forum_id] < allowed


def _names(visit: Visit) -> dict[str, object]:
    return {"of": visit.listing, "forum": visit.forum_id, "item": visit.pseudonym or visit.item}
