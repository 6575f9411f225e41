"""Keeping stored posts as the site shows them: confirming, replacing, hiding and erasing."""

from collections.abc import Sequence
from datetime import datetime
from enum import Enum, auto

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, select, update

from ..database import batches, insert_new
from ..database.schema import (
    IS_SUSPENDED,
    authors,
    missing_posts,
    posts,
    predictions,
    threads,
    unconfirmed_posts,
)
from ..text import clean, text_hash
from . import Author, Post, count_drops
from .crawled import Row, StoredPosts, content_of

_CONFIRM = [
    delete(table).where(table.c.post_id.in_(bindparam("posts")))
    for table in (missing_posts, unconfirmed_posts)
]


class Match(Enum):
    """How a post that the site shows stands to the database."""

    STORED = auto()
    EDITED = auto()
    ABSENT = auto()


def revise(connection: Connection, shown: Sequence[Post]) -> list[Match]:
    """Confirm the stored posts among `shown`, and delete those whose text has changed.

    An edit is then ingested as a new post, so no label or prediction outlives its text.
    """
    rows = [_identity(post) for post in shown]
    stored = StoredPosts(connection, rows)
    matches, confirmed, outdated = [], [], []
    for row in rows:
        twins = stored.match(row)
        if twins and content_of(twins[0]) != content_of(row):
            matches.append(Match.EDITED)
            outdated.append(twins[0]["id"])
        else:
            matches.append(Match.STORED if twins else Match.ABSENT)
            confirmed += [twin["id"] for twin in twins]
    for statement in _CONFIRM if confirmed else ():
        connection.execute(statement, {"posts": confirmed})
    if outdated:
        _delete(connection, posts.c.id.in_(outdated))
    return matches


def hide(connection: Connection, post_ids: Sequence[int], run_started_at: datetime) -> None:
    """Take posts out of all that leaves the database. Those missed before are now confirmed."""
    earlier = missing_posts.c.missed_at < run_started_at
    for batch in batches(post_ids):
        again = update(missing_posts).where(missing_posts.c.post_id.in_(batch), earlier)
        connection.execute(again.values(confirmed=True))
        rows = [{"post_id": post_id, "missed_at": run_started_at} for post_id in batch]
        insert_new(connection, missing_posts, rows)
        connection.execute(delete(unconfirmed_posts).where(unconfirmed_posts.c.post_id.in_(batch)))


def erase_missing(connection: Connection, source_id: int, run_started_at: datetime) -> int:
    """Erase the posts that two runs have missed, and return their number.

    Those of a withdrawn author are not looked for again, so one run is enough. A suspended
    author is asked for by every run, and may be back with the next.
    """
    is_abandoned = (
        authors.c.withdrawn & ~IS_SUSPENDED & (missing_posts.c.missed_at < run_started_at)
    )
    gone = (
        select(missing_posts.c.post_id)
        .select_from(missing_posts.join(posts).join(authors))
        .where(missing_posts.c.confirmed | is_abandoned)
    )
    return erase(connection, source_id, posts.c.id.in_(gone.correlate(None)))


def erase(connection: Connection, source_id: int, which: ColumnElement[bool]) -> int:
    """Erase posts that are gone from the site, with the titles of the threads left empty."""
    forums = connection.scalars(select(posts.c.forum_id).where(which).distinct()).all()
    if not forums:
        return 0
    count = _delete(connection, which)
    count_drops(connection, source_id, "no_longer_shown", count)
    has_post = exists().where(
        posts.c.forum_id == threads.c.forum_id, posts.c.thread_id == threads.c.platform_id
    )
    connection.execute(delete(threads).where(threads.c.forum_id.in_(forums), ~has_post))
    return count


def _delete(connection: Connection, which: ColumnElement[bool]) -> int:
    """Delete posts, and the scores that sum up their authors."""
    theirs = predictions.c.author_id.in_(select(posts.c.author_id).where(which))
    connection.execute(delete(predictions).where(theirs, predictions.c.post_id.is_(None)))
    return connection.execute(delete(posts).where(which)).rowcount


def _identity(post: Post) -> Row:
    assert isinstance(post.author, Author)
    return {
        "author_id": post.author.id,
        "forum_id": post.forum_id,
        "platform_id": post.platform_id,
        "thread_id": post.thread_id,
        "posted_at": post.posted_at,
        "text_hash": text_hash(clean(post.text)),
    }
