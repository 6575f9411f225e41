"""The one way in, for crawled and imported posts alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection, bindparam, insert, update

from ..ages import AgeRange
from ..database.schema import drops
from .author_language import refresh_author_languages
from .crawled import Row, new_crawled
from .identity import ImportedPosts
from .rules import Author, Funnel, Post, Rules, objection, passing
from .storing import store

__all__ = ["Author", "Post", "Rules", "Tally", "count_drops", "ingest", "objection"]

ALREADY_STORED = "already_stored"

_GROUP = ("source_id", "reason", "age_min", "age_max", "gender")
_ADD_DROPS = (
    update(drops)
    .where(*(drops.c[name].is_not_distinct_from(bindparam(f"of_{name}")) for name in _GROUP))
    .values(posts=drops.c.posts + bindparam("count"))
)


@dataclass
class Tally:
    """What became of the posts seen: each was stored, or dropped for one reason."""

    stored: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    labels_added: int = 0  # to posts or authors that were stored before
    quoted: set[str] = field(default_factory=set, repr=False)  # nicknames found in markup
    stored_posts: list[Row] = field(default_factory=list, repr=False)  # only if asked for

    @property
    def seen(self) -> int:
        return self.stored + self.dropped.total()


def ingest(
    connection: Connection,
    source_id: int,
    incoming: Iterable[Post],
    rules: Rules,
    *,
    return_posts: bool = False,
) -> Tally:
    """Store the posts that pass `rules` and are new, inside the caller's transaction.

    Drops are added to the database's funnel, except `already_stored`, which only the tally has.
    With `return_posts`, the tally also holds the new rows of `posts`.
    """
    tally = Tally()
    imported = ImportedPosts(connection, append=rules.append)
    funnel: Funnel = Counter()
    with_short_posts: set[int] = set()
    for rows, quoted in passing(incoming, rules, funnel):
        fresh = new_crawled(connection, [row for row in rows if row["position"] is None])
        fresh += imported.new_rows([row for row in rows if row["position"] is not None])
        store(connection, fresh)
        with_short_posts.update(row["author_id"] for row in fresh if row["lang"] is None)
        tally.stored += len(fresh)
        tally.stored_posts += fresh if return_posts else ()
        tally.quoted |= quoted
        tally.dropped += Counter({ALREADY_STORED: len(rows) - len(fresh)})
    for (reason, age, gender), count in funnel.items():
        tally.dropped[reason] += count
        count_drops(connection, source_id, reason, count, age=age, gender=gender)
    tally.labels_added = imported.labels_added
    refresh_author_languages(connection, sorted(with_short_posts))
    return tally


def count_drops(
    connection: Connection,
    source_id: int,
    reason: str,
    count: int,
    *,
    age: AgeRange | None = None,
    gender: str | None = None,
) -> None:
    """Add `count` posts to the funnel."""
    low, high = age or (None, None)
    group = dict(zip(_GROUP, (source_id, reason, low, high, gender), strict=True))
    wanted = {f"of_{name}": value for name, value in group.items()}
    if not connection.execute(_ADD_DROPS, {**wanted, "count": count}).rowcount:
        connection.execute(insert(drops), {**group, "posts": count})
