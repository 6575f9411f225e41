"""A record of whose text went where, so that `corpus forget` can name the copies."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, insert, literal, select

from ..database import Database, batches, insert_new
from ..database.schema import (
    authors,
    forgotten_releases,
    release_authors,
    release_paths,
    releases,
)
from ..errors import CorpusError
from ..output.staging import remove_drafts


def begin_release(db: Database, path: Path) -> None:
    """Note that people's text is about to be written at `path`. Call it before any work.

    If the command is killed, `corpus forget` can then find its draft.
    """
    if db.is_read_only:
        raise CorpusError(
            f"{db} is read-only here, so it cannot record whose text goes into {path}, and "
            "`corpus forget` would miss that copy. Copy the database to a writable disk, and use "
            "that copy from now on."
        )
    with db.write() as connection:
        insert_new(connection, release_paths, [{"path": str(path.resolve())}])


def record_release(db: Database, kind: str, path: Path, pseudonyms: Iterable[str]) -> None:
    """Note that the `kind` of thing at `path` (an export, a model) holds these authors.

    Call it before the file gets its final name: it fails if one was forgotten meanwhile.
    """
    with db.write() as connection:
        release = {"kind": kind, "path": str(path.resolve()), "made_at": datetime.now()}
        release_id = connection.scalar(insert(releases).values(release).returning(releases.c.id))
        for batch in batches(sorted(set(pseudonyms))):
            held = select(literal(release_id), authors.c.id).where(authors.c.pseudonym.in_(batch))
            add = insert(release_authors).from_select(["release_id", "author_id"], held)
            added = connection.execute(add.execution_options(preserve_rowcount=True)).rowcount
            if added < len(batch):
                raise CorpusError(
                    f"An author was forgotten while this {kind} was made. Run it again."
                )


def keep_copies(connection: Connection, names: Iterable[str]) -> None:
    """Keep the list of the releases that hold one person, under each of their pseudonyms."""
    names = list(names)
    held = select(release_authors.c.release_id).join(authors).where(authors.c.pseudonym.in_(names))
    rows = [{"pseudonym": n, "release_id": id_} for id_ in connection.scalars(held) for n in names]
    insert_new(connection, forgotten_releases, rows)


def copies_of(connection: Connection, pseudonym: str) -> list[str]:
    """The releases that were made with a forgotten person's text, the oldest first."""
    held = select(releases).join(forgotten_releases)
    rows = connection.execute(
        held.where(forgotten_releases.c.pseudonym == pseudonym).order_by(releases.c.id)
    )
    return list(dict.fromkeys(f"{row.path} ({row.kind}, {row.made_at:%Y-%m-%d})" for row in rows))


def remove_all_drafts(db: Database) -> list[str]:
    """Remove the drafts that killed commands left. Name those that are in use or out of reach."""
    with db.read() as connection:
        paths = connection.scalars(select(release_paths.c.path).order_by("path")).all()
    return [
        f"{draft} (unfinished, and may hold them)"
        for path in paths
        for draft in remove_drafts(Path(path))
    ]
