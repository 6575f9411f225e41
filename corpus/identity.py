"""Telling new posts from those already stored.

A crawled post is (forum, post id) or, where a layout shows no id, (author, forum, day, text).
An imported post is (author, position, text).
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from .errors import CorpusError
from .schema import authors, labels, posts
from .sources import IMPORTED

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
_LABELS = ("age_min", "age_max", "forum_id", "irony")
_STORED_POSITIONS = (
    select(
        *posts.c["position", "text_hash", "age_min", "age_max", "forum_id"],
        labels.c.value.label("irony"),
    )
    .outerjoin_from(
        posts, labels, (labels.c.post_id == posts.c.id) & (labels.c.given_by == IMPORTED)
    )
    .where(
        posts.c.author_id == bindparam("author"),
        posts.c.position.between(bindparam("first"), bindparam("last")),
    )
)


def new_rows(connection: Connection, rows: Sequence[Row], *, append: bool = False) -> list[Row]:
    """The rows of `posts` that the database lacks. An import that contradicts it is refused."""
    crawled = [row for row in rows if row["position"] is None]
    imported = [row for row in rows if row["position"] is not None]
    return _new_crawled(connection, crawled) + _new_imported(connection, imported, append)


def other_labels(origin: str) -> CorpusError:
    return CorpusError(
        f"{origin}: the source already holds this author id with other labels. If it is another "
        "person, or a corrected file, import it under another --source."
    )


def _new_imported(connection: Connection, rows: Sequence[Row], append: bool) -> list[Row]:
    positions = defaultdict(list)
    for row in rows:
        positions[row["author_id"]].append(row["position"])
    stored: dict[tuple[int, int], list[Row]] = defaultdict(list)
    for author in _authors_holding(connection, positions):
        span = {"author": author, "first": min(positions[author]), "last": max(positions[author])}
        for found in connection.execute(_STORED_POSITIONS, span):
            stored[author, found.position].append(found._asdict())
    return [
        row
        for row in rows
        if not (rivals := stored.get((row["author_id"], row["position"])))
        or _is_addition(row, rivals, append)
    ]


def _is_addition(row: Row, rivals: Sequence[Row], append: bool) -> bool:
    """Whether `row` is new, though its author already has posts at its position."""
    twin = next((rival for rival in rivals if rival["text_hash"] == row["text_hash"]), None)
    if append and not twin:
        return True
    if any(row[name] != (twin or rivals[0])[name] for name in _LABELS):
        raise other_labels(row["origin"])
    if not twin:
        raise CorpusError(
            f"{row['origin']}: the source already holds other posts under this author id. Pass "
            "--append if these are more posts by the same people, or else another --source."
        )
    return False


def _authors_holding(connection: Connection, positions: Mapping[int, list[int]]) -> list[int]:
    """The authors whose stored posts reach these positions: none, in a first import."""
    if not positions:
        return []
    last = (
        select(posts.c.position)
        .where(posts.c.author_id == authors.c.id)
        .order_by(posts.c.position.desc())
        .limit(1)
        .scalar_subquery()
    )
    reach = connection.execute(select(authors.c.id, last).where(authors.c.id.in_(positions)))
    return [author for author, end in reach if end is not None and end >= min(positions[author])]


def _new_crawled(connection: Connection, rows: Sequence[Row]) -> list[Row]:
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
