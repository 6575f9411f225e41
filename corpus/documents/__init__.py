"""The one way out of the database: masked, de-duplicated documents with one true label each."""

from collections.abc import Iterator

from sqlalchemy import Connection

from ..database import Database
from ..selection import Document, Selection, main_group
from .candidates import take_candidates
from .document_set import DocumentSet
from .scope import Mode, Scope
from .settling import SettledTask, settle_task

__all__ = [
    "DocumentSet",
    "Mode",
    "SettledTask",
    "count_authors",
    "load_documents",
    "main_group",
    "settle_task",
    "whole_corpus",
]


def load_documents(db: Database, selection: Selection) -> list[Document]:
    """A document for each author with a label, or for each post where posts are labelled."""
    with DocumentSet(db, selection) as drawn:
        return list(drawn.documents())


def whole_corpus(db: Database, selection: Selection) -> Iterator[Document]:
    """Every post as its own document, labelled or not, grouped by author."""
    with DocumentSet(db, selection, Mode.WHOLE) as drawn:
        yield from drawn.documents(unit="post")


def count_authors(
    connection: Connection, selection: Selection, settled: SettledTask | None = None
) -> int:
    """How many authors give a document, before duplicates are removed. No text is read."""
    scope = Scope(connection, selection, Mode.SPLIT, settled=settled)
    return sum(not candidates.extra for candidates in take_candidates(scope))
