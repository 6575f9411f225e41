"""Threads' titles. Any of them may be the words of someone who later asks to be forgotten."""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import Connection, bindparam, delete, exists, select

from ..database import batches, insert_new
from ..database.keys import Key
from ..database.schema import (
    authors,
    erased_titles,
    frontier,
    posts,
    profiles,
    thread_authors,
    threads,
)
from ..text import clean

_ERASED = select(erased_titles.c.thread).where(erased_titles.c.thread.in_(bindparam("threads")))
_UNNOTED_FORUMS = (
    select(frontier.c.forum_id)
    .distinct()
    .where(
        exists().where(profiles.c.pseudonym == bindparam("author")),
        frontier.c.kind.in_(("thread", "member's posts")),
        frontier.c.state == "done",
        frontier.c.met.is_(None),
    )
)


def store_titles(
    connection: Connection,
    key: Key,
    forum_id: int,
    titles: Mapping[int, tuple[str | None, str | None]],
) -> None:
    """Store the title and section of each thread, by its id, unless they were once erased."""
    by_digest = {_digest(key, forum_id, thread_id): thread_id for thread_id in titles}
    erased = set(connection.scalars(_ERASED, {"threads": list(by_digest)}))
    rows = []
    for thread_id in (id_ for digest, id_ in by_digest.items() if digest not in erased):
        title, section = (text and clean(text) for text in titles[thread_id])
        rows.append(
            {"forum_id": forum_id, "platform_id": thread_id, "title": title, "section": section}
        )
    insert_new(connection, threads, rows)


def note_thread_authors(
    connection: Connection, key: Key, forum_id: int, pairs: Iterable[tuple[int, str]]
) -> None:
    """Remember who started or wrote in which thread, from pairs of thread id and pseudonym."""
    rows = [
        {"thread": _digest(key, forum_id, thread_id), "pseudonym": pseudonym}
        for thread_id, pseudonym in set(pairs)
    ]
    insert_new(connection, thread_authors, rows)


def erase_titles(connection: Connection, key: Key, pseudonym: str) -> set[int]:
    """Erase for good the titles of the threads that someone started or wrote in.

    Returns the forums that held one. Call it while the person's rows are still there.
    """
    noted = select(thread_authors.c.thread).where(thread_authors.c.pseudonym == pseudonym)
    with_posts = (
        select(posts.c.forum_id, posts.c.thread_id)
        .join(authors)
        .where(authors.c.pseudonym == pseudonym, posts.c.thread_id.is_not(None))
    )
    theirs = set(connection.scalars(noted))
    own = {_digest(key, *row): row.forum_id for row in connection.execute(with_posts.distinct())}
    # The first release did not note who wrote where, so there any title may be theirs.
    unnoted = {forum_id for digest, forum_id in own.items() if digest not in theirs}
    if not (own or theirs):
        unnoted = set(connection.scalars(_UNNOTED_FORUMS, {"author": pseudonym}))
    stored = connection.execute(select(*threads.c["id", "forum_id", "platform_id"])).all()
    by_digest = {_digest(key, row.forum_id, row.platform_id): row for row in stored}
    theirs |= {*own, *(digest for digest, row in by_digest.items() if row.forum_id in unnoted)}
    insert_new(connection, erased_titles, [{"thread": digest} for digest in theirs])
    doomed = [row for digest, row in by_digest.items() if digest in theirs]
    for batch in batches([row.id for row in doomed]):
        connection.execute(delete(threads).where(threads.c.id.in_(batch)))
    return {row.forum_id for row in doomed}


def erase_thread_titles(
    connection: Connection, key: Key, forum_id: int, thread_ids: Collection[int]
) -> None:
    """The same for threads in which a crawl meets someone already forgotten."""
    rows = [{"thread": _digest(key, forum_id, thread_id)} for thread_id in thread_ids]
    insert_new(connection, erased_titles, rows)
    these = threads.c.forum_id == forum_id, threads.c.platform_id.in_(thread_ids)
    connection.execute(delete(threads).where(*these))


def _digest(key: Key, forum_id: int, thread_id: int) -> int:
    return key.digest(f"thread {forum_id}/{thread_id}")
