"""Telling new crawled posts from those already stored.

A crawled post is (forum, post id) or, where a layout shows no id, (author, forum, day, text).
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from ..database.schema import posts

Row = dict[str, Any]

_DETAILS = ("platform_id", "thread_id", "posted_at")
_STORED_IDS = select(posts.c.forum_id, posts.c.platform_id).where(
    posts.c.forum_id.in_(bindparam("forums")),
    posts.c.platform_id.in_(bindparam("ids")),
    posts.c.platform_id.is_not(None),
)
_STORED_TEXTS = select(
    *posts.c["id", "author_id", "forum_id", "text_hash"], *posts.c[_DETAILS]
).where(
    posts.c.author_id.in_(bindparam("authors")),
    posts.c.position.is_(None),
    posts.c.text_hash.in_(bindparam("hashes")),
)


def new_crawled(connection: Connection, rows: Sequence[Row]) -> list[Row]:
    """The rows that the database lacks."""
    if not rows:
        return []
    wanted = {
        "forums": list({row["forum_id"] for row in rows}),
        "ids": [row["platform_id"] for row in rows if row["platform_id"] is not None],
        "authors": list({row["author_id"] for row in rows}),
        "hashes": [row["text_hash"] for row in rows],
    }
    ids = {tuple(found) for found in connection.execute(_STORED_IDS, wanted)}
    twins = defaultdict(list)
    for found in connection.execute(_STORED_TEXTS, wanted):
        twins[_content(found._asdict())].append(found._asdict())
    fresh = []
    for row in rows:
        if (row["forum_id"], row["platform_id"]) in ids:
            continue
        same = twins[_content(row)]
        if row["platform_id"] is None:
            twin = same[0] if same else None
        else:
            ids.add((row["forum_id"], row["platform_id"]))
            twin = next((other for other in same if other["platform_id"] is None), None)
            if twin:
                _complete(connection, twin, row)
        if not twin:
            same.append(row)
            fresh.append(row)
    return fresh


def _content(row: Row) -> tuple[Any, ...]:
    day = row["posted_at"] and row["posted_at"].date()
    return row["author_id"], row["forum_id"], day, row["text_hash"]


def _complete(connection: Connection, twin: Row, row: Row) -> None:
    """Give a post first seen without an id what a fuller layout shows of it."""
    details = {name: row[name] for name in _DETAILS if row[name] is not None}
    twin.update(details)
    if "id" in twin:
        connection.execute(update(posts).where(posts.c.id == twin["id"]).values(details))
