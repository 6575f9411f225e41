"""Telling new posts from those already stored.

A crawled post is (forum, post id) or, where a layout shows no id, (author, forum, day, text).
An imported post is its author's text, as often as the file has it, wherever the file has it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, update

from ..database.schema import labels, posts
from ..database.sources import IMPORTED
from ..errors import CorpusError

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
_LABELS = ("age_min", "age_max", "forum_id")
_BY_IMPORT = (labels.c.post_id == posts.c.id) & (labels.c.given_by == IMPORTED)
_HELD = (
    select(
        *posts.c["author_id", "position", "text_hash", "age_min", "age_max", "forum_id"],
        labels.c.value,
    )
    .outerjoin_from(posts, labels, _BY_IMPORT)
    .where(posts.c.author_id.in_(bindparam("authors")), posts.c.id <= bindparam("last_post"))
)

Labels = tuple[Any, ...]


@dataclass
class _Held:
    """An author's posts from earlier imports."""

    unmatched: dict[int, list[Labels]] = field(default_factory=dict)  # by the hash of their text
    positions: set[int] = field(default_factory=set)
    labels: set[Labels] = field(default_factory=set)


class Identities:
    """Picks the new rows of `posts` out of each batch of one ingest."""

    def __init__(self, connection: Connection, *, append: bool) -> None:
        self._connection = connection
        self._append = append
        self._held: dict[int, _Held] = {}

    def new_rows(self, rows: Sequence[Row]) -> list[Row]:
        """The rows that the database lacks. An import that contradicts it is refused."""
        crawled = [row for row in rows if row["position"] is None]
        imported = [row for row in rows if row["position"] is not None]
        if imported:
            self._load({row["author_id"] for row in imported} - self._held.keys())
        return _new_crawled(self._connection, crawled) + list(filter(self._is_new, imported))

    @cached_property
    def _earlier(self) -> tuple[int, int]:
        """The last post and the last author with one, before this ingest stored any."""
        last_post, last_author = (
            self._connection.scalar(select(func.max(column))) or 0
            for column in posts.c["id", "author_id"]
        )
        return last_post, last_author

    def _load(self, author_ids: Collection[int]) -> None:
        last_post, last_author = self._earlier
        loading = {author: _Held() for author in author_ids if author <= last_author}
        wanted = {"authors": list(loading), "last_post": last_post}
        for author, position, text_hash, *given in self._connection.execute(_HELD, wanted):
            loading[author].unmatched.setdefault(text_hash, []).append(tuple(given))
            loading[author].positions.add(position)
            loading[author].labels.add(tuple(given))
        self._held |= loading

    def _is_new(self, row: Row) -> bool:
        if not (held := self._held.get(row["author_id"])):
            return True
        given = (*(row[name] for name in _LABELS), row["labels"].get("irony"))
        if twins := held.unmatched.pop(row["text_hash"], None):
            if given not in twins:
                raise other_labels(row["origin"])
            twins.remove(given)
            held.unmatched |= {row["text_hash"]: twins} if twins else {}
            return False
        if self._append or row["position"] not in held.positions:
            return True
        if given not in held.labels:
            raise other_labels(row["origin"])
        raise CorpusError(
            f"{row['origin']}: the source already holds other posts under this author id. Pass "
            "--append if these are more posts by the same people, or else another --source."
        )


def other_labels(origin: str) -> CorpusError:
    return CorpusError(
        f"{origin}: the source already holds this author id with other labels. If it is another "
        "person, or a corrected file, import it under another --source."
    )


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
