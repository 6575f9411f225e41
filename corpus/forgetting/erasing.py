"""`corpus forget`: erasing a person, and keeping them out."""

import re
from dataclasses import dataclass

from sqlalchemy import Connection, delete, exists, func, null, select, update

from ..addresses import profile_identity
from ..compute import cache
from ..database import Database, insert_new
from ..database.files import remove_copies
from ..database.schema import (
    authors,
    forgotten,
    forgotten_releases,
    forums,
    metadata,
    posts,
    sources,
)
from ..database.sources import CRAWL
from ..errors import CorpusError
from ..ingest import count_drops
from ..ingest.titles import erase_titles
from ..queries import clear_indexes
from .purging import purge
from .releases import copies_of, keep_copies, remove_all_drafts

_PSEUDONYM = re.compile("a[0-9a-f]{16}")
# They name a person only to keep them out, and to list their copies.
_KEPT_TABLES = (forgotten, forgotten_releases)


@dataclass(frozen=True)
class Erasure:
    """What was erased, and the files made earlier that still hold the person's text."""

    pseudonym: str
    posts: int
    copies: list[str]
    repeated: bool = False  # they had been forgotten before


def forget(db: Database, person: str, *, source: str | None = None) -> Erasure:
    """Erase `person`: a profile's address, a pseudonym or, with `source`, an imported author id.

    Fails if the old bytes cannot be overwritten; running it again then finishes the work.
    """
    with db.write() as connection:
        pseudonym = _identify(db, connection, str(person).strip(), source)
        repeated = bool(
            connection.scalar(select(exists().where(forgotten.c.pseudonym == pseudonym)))
        )
        names = _all_pseudonyms(connection, pseudonym)
        keep_copies(connection, names)
        erased = sum(_erase(db, connection, name) for name in names)
        copies = copies_of(connection, pseudonym)
    copies += remove_all_drafts(db)
    try:
        remove_copies()
        cache.clear()
        clear_indexes()
        purge(db)
    except CorpusError as error:
        listed = "".join(f"\nStill held by: {copy}" for copy in copies)
        raise CorpusError(
            f"The rows are deleted, but their bytes are not yet overwritten. {error} Then run "
            f"`corpus forget {pseudonym}`.{listed}"
        ) from None
    return Erasure(pseudonym, erased, copies, repeated)


def _identify(db: Database, connection: Connection, person: str, source: str | None) -> str:
    if source:
        if source not in (names := connection.scalars(select(sources.c.name)).all()):
            raise CorpusError(f"No source is called {source!r}. Choose from {', '.join(names)}.")
        pseudonym = db.key.pseudonym(source, "", person)
    elif _PSEUDONYM.fullmatch(person.lower()):
        pseudonym = person.lower()
    elif "?" not in person:
        raise CorpusError(
            f"{person!r} is not a profile link (https://NAME.forumfree.it/?act=Profile&MID=123) "
            "or a pseudonym. If it is an author's id in an import, name that with --source."
        )
    else:
        network, user_id = profile_identity(connection, person)
        if not connection.scalar(select(exists().where(sources.c.name == CRAWL))):
            raise CorpusError(f"{db} holds no crawl. Name the database that does with --db.")
        # Someone not met yet is kept out all the same.
        return db.key.pseudonym(CRAWL, network, str(user_id))
    # The reader of another database's export knows the person by that database's pseudonym.
    known = (authors.c.pseudonym, forgotten.c.pseudonym, authors.c.user_id)
    if not any(connection.scalar(select(exists().where(c == pseudonym))) for c in known):
        raise CorpusError(
            f"{db} has no author {person!r}. Check the spelling, and that this is the database "
            "the name came from (--db)."
        )
    return pseudonym


def _all_pseudonyms(connection: Connection, pseudonym: str) -> list[str]:
    """An export that was imported again holds the person anew, with the old pseudonym as id."""
    names = {pseudonym}
    pairs = select(authors.c.pseudonym, authors.c.user_id)
    while True:
        linked = pairs.where(authors.c.pseudonym.in_(names) | authors.c.user_id.in_(names))
        found = {name for pair in connection.execute(linked) for name in pair}
        if not (new := set(filter(_PSEUDONYM.fullmatch, found)) - names):
            return sorted(names)
        names |= new


def _erase(db: Database, connection: Connection, pseudonym: str) -> int:
    """Delete every row about a person. Return the number of their posts."""
    own = posts.c.author_id.in_(select(authors.c.id).where(authors.c.pseudonym == pseudonym))
    erased = connection.execute(select(func.count()).where(own)).scalar_one()
    source_id = connection.scalar(
        select(authors.c.source_id).where(authors.c.pseudonym == pseudonym)
    )
    if source_id:
        count_drops(connection, source_id, "forgotten", erased)
    erase_titles(connection, db.key, pseudonym)
    # The evidence for a forum's topic may quote their posts.
    quoting = forums.c.id.in_(select(posts.c.forum_id).where(own))
    connection.execute(update(forums).where(quoting).values(evidence=null()))
    for table in metadata.sorted_tables:
        if "pseudonym" in table.c and table not in _KEPT_TABLES:
            connection.execute(delete(table).where(table.c.pseudonym == pseudonym))
    insert_new(connection, forgotten, [{"pseudonym": pseudonym}])
    return erased
