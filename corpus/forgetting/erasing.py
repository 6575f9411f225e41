"""`corpus forget`: erasing a person, and keeping them out."""

import re
from dataclasses import dataclass

from sqlalchemy import Connection, delete, exists, func, null, select, update

from ..addresses import profile_identity
from ..compute import cache
from ..database import Database, insert_new
from ..database.schema import (
    authors,
    forgotten,
    forums,
    metadata,
    posts,
    release_authors,
    releases,
    sources,
    threads,
)
from ..database.sources import CRAWL
from ..errors import CorpusError
from ..ingest import count_drops
from .purging import purge

_PSEUDONYM = re.compile("a[0-9a-f]{16}")


@dataclass(frozen=True)
class Erasure:
    """What was erased, and the files made earlier that still hold the person's text."""

    pseudonym: str
    posts: int
    copies: list[str]


def forget(db: Database, person: str, *, source: str | None = None) -> Erasure:
    """Erase `person`: a profile's address, a pseudonym or, with `source`, an imported author id.

    Fails if the old bytes cannot be overwritten; running it again then finishes the work.
    """
    with db.write() as connection:
        pseudonym = _identify(db, connection, person.strip(), source)
        # An export that was imported again holds the person under their pseudonym.
        again = select(authors.c.pseudonym).where(authors.c.user_id == pseudonym)
        erased = [
            _erase(connection, name) for name in (pseudonym, *connection.scalars(again).all())
        ]
    copies = list(dict.fromkeys(copy for _, held_by in erased for copy in held_by))
    erasure = Erasure(pseudonym, sum(count for count, _ in erased), copies)
    try:
        cache.clear()
        purge(db)
    except CorpusError as error:
        listed = "".join(f"\nStill held by: {copy}" for copy in copies)
        raise CorpusError(
            f"The rows are deleted, but their bytes are not yet overwritten. {error} Then run "
            f"`corpus forget {pseudonym}`.{listed}"
        ) from None
    return erasure


def _identify(db: Database, connection: Connection, person: str, source: str | None) -> str:
    if source:
        pseudonym = db.key.pseudonym(source, "", person)
    elif _PSEUDONYM.fullmatch(person.lower()):
        pseudonym = person.lower()
    else:
        network, user_id = profile_identity(connection, person)
        if not connection.scalar(select(exists().where(sources.c.name == CRAWL))):
            raise CorpusError(f"{db} holds no crawl. Name the database that does with --db.")
        # Someone not met yet is kept out all the same.
        return db.key.pseudonym(CRAWL, network, str(user_id))
    held = (select(exists().where(t.c.pseudonym == pseudonym)) for t in (authors, forgotten))
    if not any(map(connection.scalar, held)):
        raise CorpusError(
            f"{db} has no author {person!r}. Check the spelling, and that this is the database "
            "the name came from (--db)."
        )
    return pseudonym


def _erase(connection: Connection, pseudonym: str) -> tuple[int, list[str]]:
    """Delete every row about a person. Return the number of their posts, and the copies."""
    erased = _erase_traces(connection, pseudonym)
    for table in metadata.sorted_tables:
        if "pseudonym" in table.c:
            connection.execute(delete(table).where(table.c.pseudonym == pseudonym))
    insert_new(connection, forgotten, [{"pseudonym": pseudonym}])
    return erased


def _erase_traces(connection: Connection, pseudonym: str) -> tuple[int, list[str]]:
    """Delete what an author leaves in rows that are not theirs."""
    author = connection.execute(select(authors).where(authors.c.pseudonym == pseudonym)).first()
    if not author:
        return 0, []
    own = posts.c.author_id == author.id
    count = connection.execute(select(func.count()).where(own)).scalar_one()
    count_drops(connection, author.source_id, "forgotten", count)
    copies = connection.execute(
        select(releases)
        .join(release_authors)
        .where(release_authors.c.author_id == author.id)
        .order_by(releases.c.id)
    ).all()
    # Any title of a thread they wrote in may be their own words, and evidence may quote them.
    own_forums = select(posts.c.forum_id).where(own)
    own_threads = select(posts.c.thread_id).where(own)
    connection.execute(
        delete(threads).where(
            threads.c.forum_id.in_(own_forums), threads.c.platform_id.in_(own_threads)
        )
    )
    connection.execute(update(forums).where(forums.c.id.in_(own_forums)).values(evidence=null()))
    return count, [f"{copy.path} ({copy.kind}, {copy.made_at:%Y-%m-%d})" for copy in copies]
