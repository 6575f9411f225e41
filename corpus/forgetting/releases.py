"""A record of whose text went where, so that `corpus forget` can name the copies."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from sqlalchemy import insert, literal, select

from ..database import Database, batches
from ..database.schema import authors, release_authors, releases
from ..errors import CorpusError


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
            if connection.execute(add.execution_options(preserve_rowcount=True)).rowcount < len(
                batch
            ):
                raise CorpusError(
                    f"An author was forgotten while this {kind} was made. Run it again."
                )
