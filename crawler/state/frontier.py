"""The pages to read and those read. A task is not marked while in flight, so a kill loses none."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update

from corpus.database import insert_new
from corpus.database.keys import Key
from corpus.database.schema import frontier

from ..failures import Failure
from ..kinds import POSTS_A_PAGE, Kind
from .tasks import Stage, Task

WAITING, PARKED, FAILED, DONE = "waiting", "parked", "failed", "done"
UNFINISHED = frontier.c.state.in_((WAITING, PARKED, FAILED))

_FIELDS = [field.name for field in fields(Task)]
_STAGES = {Kind.PROFILE: Stage.RECHECKS, Kind.POSTS: Stage.DOCUMENTS, Kind.THREAD: Stage.DOCUMENTS}

_IN_LISTING = frontier.c.listing == bindparam("of")
_THE_PAGE = _IN_LISTING & (frontier.c.start == bindparam("at"))
_CHANGE = update(frontier).where(_THE_PAGE)
_REOPEN = _CHANGE.where(frontier.c.state == DONE, frontier.c.crawl_id < bindparam("before"))
# A person's forums share a lot: their busiest comes first, as it gives a document soonest.
_NEXT = (
    select(*frontier.c[*_FIELDS])
    .where(frontier.c.state == WAITING)
    .order_by(*frontier.c["stage", "depth", "lot"], func.coalesce(frontier.c.size, 0).desc())
    .order_by(frontier.c.forum_id, frontier.c.start)
    .limit(bindparam("most"))
)
_FIRST_PAGES = select(*frontier.c["listing", "size", "crawl_id"]).where(
    frontier.c.listing.in_(bindparam("listings")), frontier.c.start == 0
)
_LAST_READ = select(func.max(frontier.c.start)).where(
    _IN_LISTING, frontier.c.fingerprint.is_not(None)
)
_SAME_ROWS = select(frontier.c.start).where(
    _IN_LISTING, frontier.c.fingerprint == bindparam("fingerprint")
)
_THEIRS = frontier.c.pseudonym == bindparam("person")
_PUT_OFF = (
    update(frontier)
    .where(_THEIRS, frontier.c.lot.is_not(None), frontier.c.kind == Kind.POSTS)
    .values(stage=Stage.REST, depth=frontier.c.start)
)
_DROP_THEIRS = delete(frontier).where(_THEIRS)


class Frontier:
    """The frontier, as the crawl `crawl_id` works on it."""

    def __init__(self, key: Key, crawl_id: int, seed: int) -> None:
        self.crawl_id = crawl_id
        self._key = key
        self._seed = seed

    def task(
        self,
        kind: Kind,
        forum_id: int | None = None,
        item: int | None = None,
        *,
        pseudonym: str | None = None,
        size: int | None = None,
    ) -> Task:
        """The first page of a listing."""
        listing = self._key.digest(f"{kind}/{forum_id}/{pseudonym or item}")
        step = POSTS_A_PAGE if kind in (Kind.POSTS, Kind.THREAD) else None
        stage = _STAGES.get(kind, Stage.LISTS)
        return Task(listing, kind, stage, forum_id, item, pseudonym, size, step)

    def claim(self, connection: Connection, most: int) -> list[Task]:
        """The next tasks: all of one stage, and no two about one person."""
        rows = connection.execute(_NEXT, {"most": most}).all()
        batch: dict[object, Task] = {}
        for row in rows:
            if row.stage == rows[0].stage:
                task = Task(row.listing, Kind(row.kind), *row[2:])
                batch.setdefault(task.pseudonym or task.listing, task)
        return list(batch.values())

    def add(self, connection: Connection, tasks: Iterable[Task]) -> None:
        """Queue the pages that were never queued."""
        insert_new(connection, frontier, [self._row(task) for task in tasks])

    def offer(self, connection: Connection, tasks: Sequence[Task]) -> None:
        """Queue the listings that are new, or may have changed since an earlier crawl."""
        listings = {"listings": [task.listing for task in tasks]}
        known = {row.listing: row for row in connection.execute(_FIRST_PAGES, listings)}
        self.add(connection, [task for task in tasks if task.listing not in known])
        for task in tasks:
            row = known.get(task.listing)
            if (
                row
                and row.crawl_id < self.crawl_id
                and (task.size is None or task.size != row.size)
            ):
                # A thread grows at its end, a member's posts at their head.
                if not (task.kind is Kind.THREAD and self.reopen_end(connection, task)):
                    self.reopen(connection, task)
                self._change(connection, task, size=task.size, crawl_id=self.crawl_id)

    def reopen(self, connection: Connection, task: Task, *, even_if_recent: bool = False) -> None:
        """Queue a page, unless this very crawl has read it."""
        before = self.crawl_id + even_if_recent
        place = {"of": task.listing, "at": task.start, "before": before}
        if not connection.execute(_REOPEN, self._row(task) | place).rowcount:
            self.add(connection, [task])

    def reopen_end(self, connection: Connection, task: Task) -> bool:
        """Queue the last page read of a listing, if that is not its first."""
        if start := connection.scalar(_LAST_READ, {"of": task.listing}):
            self.reopen(connection, task.at(start, promised=False))
        return bool(start)

    def fingerprint(self, rows: Iterable[object]) -> int:
        """What a page holds, in any order, in this crawl."""
        return self._key.digest(f"{self.crawl_id}/{sorted(map(str, rows))}")

    def repeats(self, connection: Connection, task: Task, fingerprint: int) -> bool:
        """Whether an earlier page of the listing held the same rows."""
        wanted = {"of": task.listing, "fingerprint": fingerprint}
        return task.start > 0 and any(
            start < task.start for start in connection.scalars(_SAME_ROWS, wanted).all()
        )

    def finish(self, connection: Connection, task: Task, fingerprint: int | None = None) -> None:
        erased = {"item": None, "lot": None, "error": None}
        self._change(
            connection, task, state=DONE, crawl_id=self.crawl_id, fingerprint=fingerprint, **erased
        )

    def remove(self, connection: Connection, task: Task) -> None:
        connection.execute(
            delete(frontier).where(_THE_PAGE), {"of": task.listing, "at": task.start}
        )

    def fail(self, connection: Connection, task: Task, failure: Failure, error: str) -> None:
        attempts = task.attempts + 1
        left = failure.tries - attempts
        self._change(
            connection, task, state=FAILED, attempts=attempts, tries_left=left, error=error
        )

    def retry(self, connection: Connection, *, fewer_than: int) -> int:
        """Queue the failed pages that have tries left and `fewer_than` attempts behind them."""
        due = frontier.c.tries_left > 0, frontier.c.attempts < fewer_than
        queue = update(frontier).where(frontier.c.state == FAILED, *due).values(state=WAITING)
        return connection.execute(queue).rowcount

    def put_off(self, connection: Connection, pseudonym: str) -> None:
        """Move the pages of someone who has their document behind those of everyone else."""
        connection.execute(_PUT_OFF, {"person": pseudonym})

    def drop_person(self, connection: Connection, pseudonym: str) -> None:
        connection.execute(_DROP_THEIRS, {"person": pseudonym})

    def restart_person(self, connection: Connection, pseudonym: str, user_id: int) -> None:
        """Read all of someone's posts again."""
        theirs = frontier.c.pseudonym == pseudonym, frontier.c.kind == Kind.POSTS
        sizes = select(frontier.c.forum_id, frontier.c.size).where(*theirs, frontier.c.start == 0)
        tasks = [
            self.task(Kind.POSTS, forum_id, user_id, pseudonym=pseudonym, size=size)
            for forum_id, size in connection.execute(sizes)
        ]
        connection.execute(delete(frontier).where(*theirs))
        self.add(connection, tasks)

    def park(self, connection: Connection, task: Task) -> None:
        """Leave a page for a later run."""
        self._change(connection, task, state=PARKED)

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

    def has_read(self, connection: Connection, forum_id: int) -> bool:
        """Whether this crawl has read any list of the forum."""
        lists = select(frontier.c.listing).where(
            frontier.c.forum_id == forum_id,
            frontier.c.state == DONE,
            frontier.c.stage == Stage.LISTS,
            frontier.c.crawl_id == self.crawl_id,
        )
        return connection.scalar(lists.limit(1)) is not None

    def _change(self, connection: Connection, task: Task, **values: object) -> None:
        connection.execute(_CHANGE, {"of": task.listing, "at": task.start, **values})

    def _row(self, task: Task) -> dict[str, Any]:
        # Unkeyed, so that one seed gives one order in every database.
        drawn = task.item if task.pseudonym else (task.forum_id, task.item, task.start)
        lot = hashlib.blake2b(f"{self._seed}/{drawn}".encode(), digest_size=4).digest()
        return {name: getattr(task, name) for name in _FIELDS} | {
            "crawl_id": self.crawl_id,
            "state": WAITING,
            "depth": task.start if task.stage in (Stage.LISTS, Stage.REST) else 0,
            "lot": int.from_bytes(lot, signed=True),
        }
