"""Telling new crawled posts from those already stored.

A crawled post is (forum, post id) or, where a layout shows no id, (author, forum, day, text).
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select, union_all, update

from ..database.schema import posts

Row = dict[str, Any]

_DETAILS = ("platform_id", "thread_id", "posted_at")
_POSTS = select(*posts.c["id", "author_id", "forum_id", "text_hash", *_DETAILS])
_SAME_ID_OR_TEXT = union_all(
    _POSTS.where(
        posts.c.forum_id.in_(bindparam("forums")),
        posts.c.platform_id.in_(bindparam("ids")),
        posts.c.platform_id.is_not(None),
    ),
    _POSTS.where(
        posts.c.author_id.in_(bindparam("authors")),
        posts.c.position.is_(None),
        posts.c.text_hash.in_(bindparam("hashes")),
    ),
)


class StoredPosts:
    """The stored posts that some of `rows` may be."""

    def __init__(self, connection: Connection, rows: Sequence[Row]) -> None:
        self._connection = connection
        self._by_id: dict[tuple[int, int], Row] = {}
        self._by_content: dict[tuple[Any, ...], list[Row]] = defaultdict(list)
        wanted = {
            "forums": list({row["forum_id"] for row in rows}),
            "ids": [row["platform_id"] for row in rows if row["platform_id"] is not None],
            "authors": list({row["author_id"] for row in rows}),
            "hashes": [row["text_hash"] for row in rows],
        }
        for found in dict.fromkeys(connection.execute(_SAME_ID_OR_TEXT, wanted)):
            self.add(found._asdict())

    def add(self, row: Row) -> None:
        self._by_content[content_of(row)].append(row)
        if row["platform_id"] is not None:
            self._by_id[row["forum_id"], row["platform_id"]] = row

    def match(self, row: Row) -> list[Row]:
        """The posts that `row` is. They gain the id or the new thread that it shows."""
        alike = self._by_content[content_of(row)]
        if row["platform_id"] is None:
            return alike
        place = row["forum_id"], row["platform_id"]
        twin = self._by_id.get(place) or next((p for p in alike if p["platform_id"] is None), None)
        if twin is None:
            return []
        if twin["platform_id"] is None or row["thread_id"] not in (None, twin["thread_id"]):
            self._complete(twin, row)
            self._by_id[place] = twin
        return [twin]

    def _complete(self, twin: Row, row: Row) -> None:
        details = {name: row[name] for name in _DETAILS if row[name] is not None}
        twin.update(details)
        if "id" in twin:
            self._connection.execute(update(posts).where(posts.c.id == twin["id"]).values(details))


def new_crawled(connection: Connection, rows: Sequence[Row]) -> list[Row]:
    """The rows that the database lacks."""
    if not rows:
        return []
    stored = StoredPosts(connection, rows)
    fresh = []
    for row in rows:
        if not stored.match(row):
            stored.add(row)
            fresh.append(row)
    return fresh


def content_of(row: Row) -> tuple[Any, ...]:
    day = row["posted_at"] and row["posted_at"].date()
    return row["author_id"], row["forum_id"], day, row["text_hash"]
