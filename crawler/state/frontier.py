"""The pages to read and those read. A visit is not marked while in flight, so a kill loses none."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update

from corpus.database import insert_new
from corpus.database.keys import Key
from corpus.database.schema import frontier

from ..failures import Failure
from ..kinds import POSTS_A_PAGE, Kind
from .visit import Stage, Visit

WAITING, PARKED, FAILED, DONE = "waiting", "parked", "failed", "done"
UNFINISHED = frontier.c.state.in_((WAITING, PARKED, FAILED))
IN_LISTING = frontier.c.listing == bindparam("of")
LISTS = Kind.INDEX, Kind.SECTION, Kind.MEMBERS
WITH_POSTS = Kind.POSTS, Kind.THREAD

_FIELDS = [field.name for field in fields(Visit)]
_QUEUED_FIELDS = [name for name in _FIELDS if name not in ("marks", "began_at")]
_STAGES = {Kind.PROFILE: Stage.OLD_PROFILES} | dict.fromkeys(WITH_POSTS, Stage.DOCUMENTS)

VISITS = select(*frontier.c[*_FIELDS])
_THE_PAGE = IN_LISTING & (frontier.c.start == bindparam("at"))
_CHANGE = update(frontier).where(_THE_PAGE)
_REOPEN = _CHANGE.where(frontier.c.state == DONE, frontier.c.crawl_id < bindparam("before"))
# An author's forums have one place in the order. Their busiest gives a document soonest.
_NEXT = (
    VISITS.where(frontier.c.state == WAITING)
    .order_by(*frontier.c["stage", "depth", "lot"], func.coalesce(frontier.c.size, 0).desc())
    .order_by(frontier.c.forum_id, frontier.c.start)
    .limit(bindparam("most"))
)
_SAME_ROWS = select(frontier.c.start).where(
    IN_LISTING, frontier.c.fingerprint == bindparam("fingerprint")
)
_DROP_AFTER = delete(frontier).where(IN_LISTING, frontier.c.start > bindparam("at"))
_THEIRS = frontier.c.pseudonym == bindparam("author")
_PUT_OFF = (
    update(frontier)
    .where(_THEIRS, frontier.c.lot.is_not(None), frontier.c.stage == Stage.DOCUMENTS)
    .values(stage=Stage.REST, depth=frontier.c.start)
)
_DROP_THEIRS = delete(frontier).where(_THEIRS)


def visit_of(row: Any) -> Visit:
    """The visit in a row of `VISITS`."""
    return Visit(row.listing, Kind(row.kind), *row[2 : len(_FIELDS)])


class Frontier:
    """The frontier, as the crawl `crawl_id` works on it."""

    def __init__(self, key: Key, crawl_id: int, seed: int) -> None:
        self.crawl_id = crawl_id
        self._key = key
        self._seed = seed

    def first_page(
        self,
        kind: Kind,
        forum_id: int | None = None,
        item: int | None = None,
        *,
        pseudonym: str | None = None,
        size: int | None = None,
    ) -> Visit:
        listing = self._key.digest(f"{kind}/{forum_id}/{pseudonym or item}")
        step = POSTS_A_PAGE if kind in WITH_POSTS else None
        stage = _STAGES.get(kind, Stage.LISTS)
        return Visit(listing, kind, stage, forum_id, item, pseudonym, size, step)

    def claim(self, connection: Connection, most: int) -> list[Visit]:
        """The next visits: all of one stage, and no two about one author or listing."""
        rows = connection.execute(_NEXT, {"most": most}).all()
        batch: dict[object, Visit] = {}
        for row in rows:
            if row.stage == rows[0].stage:
                batch.setdefault(row.pseudonym or row.listing, visit_of(row))
        return list(batch.values())

    def add(self, connection: Connection, visits: Iterable[Visit]) -> None:
        """Queue the pages that were never queued."""
        insert_new(connection, frontier, [self._row(visit) for visit in visits])

    def reopen(self, connection: Connection, visit: Visit, *, even_if_recent: bool = False) -> None:
        """Queue a page, unless this very crawl has read it."""
        before = self.crawl_id + even_if_recent
        place = {"of": visit.listing, "at": visit.start, "before": before}
        if not connection.execute(_REOPEN, self._row(visit) | place).rowcount:
            self.add(connection, [visit])

    def requeue(self, connection: Connection, visit: Visit, **values: object) -> None:
        """Queue a page whatever its state, and set other `values` of its row."""
        if not self.change(connection, visit, **self._row(visit) | values):
            self.add(connection, [visit])

    def mark(self, row: object) -> int:
        return self._key.digest(f"row {row}")

    def fingerprint(self, rows: Iterable[object]) -> int:
        """What a page holds, in any order, in this crawl."""
        return self._key.digest(f"{self.crawl_id}/{sorted(map(str, rows))}")

    def repeats(self, connection: Connection, visit: Visit, fingerprint: int) -> bool:
        """Whether an earlier page of the listing held the same rows."""
        wanted = {"of": visit.listing, "fingerprint": fingerprint}
        return visit.start > 0 and any(
            start < visit.start for start in connection.scalars(_SAME_ROWS, wanted).all()
        )

    def finish(self, connection: Connection, visit: Visit, **values: object) -> None:
        # A listing's id stays on its first page until its count is checked.
        stays = visit.start == 0 and visit.kind in WITH_POSTS
        erased = {"item": visit.item if stays else None, "lot": None, "error": None}
        self.change(connection, visit, state=DONE, crawl_id=self.crawl_id, **erased, **values)

    def remove(self, connection: Connection, visit: Visit) -> None:
        place = {"of": visit.listing, "at": visit.start}
        connection.execute(delete(frontier).where(_THE_PAGE), place)

    def drop_after(self, connection: Connection, visit: Visit) -> None:
        connection.execute(_DROP_AFTER, {"of": visit.listing, "at": visit.start})

    def fail(self, connection: Connection, visit: Visit, failure: Failure, error: str) -> None:
        attempts = visit.attempts + 1
        left = failure.tries - attempts
        self.change(
            connection, visit, state=FAILED, attempts=attempts, tries_left=left, error=error
        )

    def retry(self, connection: Connection, *, fewer_than: int) -> int:
        """Queue the failed pages that have tries left and `fewer_than` attempts behind them."""
        due = frontier.c.tries_left > 0, frontier.c.attempts < fewer_than
        queue = update(frontier).where(frontier.c.state == FAILED, *due).values(state=WAITING)
        return connection.execute(queue).rowcount

    def put_off(self, connection: Connection, pseudonym: str) -> None:
        """Move the pages of an author who has their document behind those of everyone else."""
        connection.execute(_PUT_OFF, {"author": pseudonym})

    def drop_author(self, connection: Connection, pseudonym: str) -> None:
        connection.execute(_DROP_THEIRS, {"author": pseudonym})

    def park(self, connection: Connection, visit: Visit) -> None:
        """Leave a page for a later run."""
        self.change(connection, visit, state=PARKED)

    def park_forum(self, connection: Connection, forum_id: int | None) -> None:
        waiting = frontier.c.forum_id == forum_id, frontier.c.state == WAITING
        connection.execute(update(frontier).where(*waiting).values(state=PARKED))

    def release(self, connection: Connection, forum_id: int | None) -> None:
        """Give a forum's parked and failed pages, or the directory's, a fresh start."""
        held = frontier.c.forum_id == forum_id, frontier.c.state.in_((PARKED, FAILED))
        connection.execute(update(frontier).where(*held).values(state=WAITING, attempts=0))

    def discard(
        self, connection: Connection, forum_id: int | None, kinds: Collection[Kind]
    ) -> None:
        """Forget unfinished listings whole, so that one offered again is read from its start."""
        unfinished = select(frontier.c.listing).where(
            frontier.c.forum_id == forum_id, UNFINISHED, frontier.c.kind.in_(kinds)
        )
        connection.execute(delete(frontier).where(frontier.c.listing.in_(unfinished)))

    def change(self, connection: Connection, visit: Visit, /, **values: object) -> int:
        place = {"of": visit.listing, "at": visit.start}
        return connection.execute(_CHANGE, place | values).rowcount

    def _row(self, visit: Visit) -> dict[str, Any]:
        # Unkeyed, so that one seed gives one order in every database.
        start = 0 if visit.stage == Stage.OLD_POSTS else visit.start
        drawn = visit.item if visit.pseudonym else (visit.forum_id, visit.item, start)
        lot = hashlib.blake2b(f"{self._seed}/{drawn}".encode(), digest_size=4).digest()
        return {name: getattr(visit, name) for name in _QUEUED_FIELDS} | {
            "crawl_id": self.crawl_id,
            "state": WAITING,
            "depth": visit.start if visit.stage in (Stage.LISTS, Stage.REST) else 0,
            "lot": int.from_bytes(lot, signed=True),
        }
