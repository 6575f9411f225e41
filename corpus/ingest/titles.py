"""Threads' titles. Any of them may be the words of someone who later asks to be forgotten.

A member's list of posts does not say who started a thread, so such a title may be anyone's. From
the first erasure on, the database holds only the titles whose starter it knows.
"""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import Connection, bindparam, delete, exists, select, update

from ..database import batches, insert_new
from ..database.keys import Key
from ..database.schema import (
    authors,
    erased_titles,
    forgotten,
    posts,
    thread_authors,
    thread_starters,
    threads,
)
from ..text import clean

_ERASED, _ATTRIBUTED = (
    select(table.c.thread).where(table.c.thread.in_(bindparam("threads")))
    for table in (erased_titles, thread_starters)
)
_ANYONE_FORGOTTEN = select(exists().select_from(forgotten))


def store_titles(
    connection: Connection,
    key: Key,
    forum_id: int,
    titles: Mapping[int, tuple[str | None, str | None]],
) -> None:
    """Store the title and section of each thread, by its id, unless a forgotten person's."""
    by_digest = {_digest(key, forum_id, thread_id): thread_id for thread_id in titles}
    these = {"threads": list(by_digest)}
    erased = set(connection.scalars(_ERASED, these))
    safe = set(by_digest)
    if connection.scalar(_ANYONE_FORGOTTEN):
        safe = set(connection.scalars(_ATTRIBUTED, these))
    rows = []
    for digest, thread_id in by_digest.items():
        if digest not in erased:
            title, section = (text and clean(text) for text in titles[thread_id])
            place = {"forum_id": forum_id, "platform_id": thread_id, "section": section}
            rows.append(place | {"title": title if digest in safe else None})
    insert_new(connection, threads, rows)


def note_starters(
    connection: Connection, key: Key, forum_id: int, starters: Mapping[int, str]
) -> None:
    """Remember who started which thread, from pseudonyms by thread id."""
    insert_new(connection, thread_starters, _rows(key, forum_id, starters.items()))


def note_thread_authors(
    connection: Connection, key: Key, forum_id: int, pairs: Iterable[tuple[int, str]]
) -> None:
    """Remember who started or wrote in which thread, from pairs of thread id and pseudonym."""
    insert_new(connection, thread_authors, _rows(key, forum_id, set(pairs)))


def erase_titles(connection: Connection, key: Key, pseudonym: str) -> None:
    """Erase for good the titles of the threads that someone wrote in, or may have started.

    Call it while the person's rows are still there.
    """
    noted = select(thread_authors.c.thread).where(thread_authors.c.pseudonym == pseudonym)
    with_posts = (
        select(posts.c.forum_id, posts.c.thread_id)
        .join(authors)
        .where(authors.c.pseudonym == pseudonym, posts.c.thread_id.is_not(None))
    )
    theirs = set(connection.scalars(noted))
    theirs |= {_digest(key, *row) for row in connection.execute(with_posts.distinct())}
    insert_new(connection, erased_titles, [{"thread": digest} for digest in theirs])
    by_others = set(connection.scalars(select(thread_starters.c.thread))) - theirs
    titled = select(*threads.c["id", "forum_id", "platform_id"]).where(threads.c.title.is_not(None))
    doomed = [
        row.id
        for row in connection.execute(titled).all()
        if _digest(key, row.forum_id, row.platform_id) not in by_others
    ]
    for batch in batches(doomed):
        connection.execute(update(threads).where(threads.c.id.in_(batch)).values(title=None))


def erase_thread_titles(
    connection: Connection, key: Key, forum_id: int, thread_ids: Collection[int]
) -> None:
    """The same for threads in which a crawl meets someone already forgotten."""
    rows = [{"thread": _digest(key, forum_id, thread_id)} for thread_id in thread_ids]
    insert_new(connection, erased_titles, rows)
    these = threads.c.forum_id == forum_id, threads.c.platform_id.in_(thread_ids)
    connection.execute(delete(threads).where(*these))


def _rows(key: Key, forum_id: int, pairs: Iterable[tuple[int, str]]) -> list[dict[str, object]]:
    return [{"thread": _digest(key, forum_id, id_), "pseudonym": author} for id_, author in pairs]


def _digest(key: Key, forum_id: int, thread_id: int) -> int:
    return key.digest(f"thread {forum_id}/{thread_id}")
