"""The one way out of the database: masked, de-duplicated documents with one true label each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from ..database import Database
from ..errors import CorpusError
from ..selection import Document, Selection
from .defaults import resolve, task_of
from .document_set import DocumentSet
from .groups import main_group
from .scope import Mode, Scope

__all__ = [
    "DocumentSet",
    "Mode",
    "count_authors",
    "every_author",
    "load_documents",
    "load_train_test",
    "main_group",
    "resolve",
    "task_of",
    "whole_corpus",
]


def load_documents(db: Database, selection: Selection) -> list[Document]:
    """A document for each author with a label, or for each post where posts are labelled."""
    with DocumentSet(db, selection) as drawn:
        return list(drawn.documents())


def load_train_test(
    db: Database, selection: Selection, train_sources: Sequence[str], test_sources: Sequence[str]
) -> tuple[list[Document], list[Document]]:
    """All the text of two published sets. The test set stays whole; training loses its repeats."""
    pooled = replace(selection, sources=(*train_sources, *test_sources))
    with DocumentSet(db, pooled, Mode.GIVEN_SIDES, test_sources) as drawn:
        documents = list(drawn.documents())
    train = [document for document in documents if document.source in train_sources]
    test = [document for document in documents if document.source in test_sources]
    for side, names in ((train, train_sources), (test, test_sources)):
        if not side:
            raise CorpusError(
                f"No author in {', '.join(names)} has text of their own and a label for "
                f"this task. Check `corpus stats --source {names[0]}`."
            )
    return train, test


def every_author(db: Database, selection: Selection) -> Iterator[Document]:
    """A document for each author, labelled or not, of at most `selection.max_words`."""
    with DocumentSet(db, selection, Mode.WHOLE) as drawn:
        yield from drawn.documents()


def whole_corpus(db: Database, selection: Selection) -> Iterator[Document]:
    """Every post as its own document, labelled or not, grouped by author."""
    with DocumentSet(db, selection, Mode.WHOLE) as drawn:
        yield from drawn.documents(unit="post")


def count_authors(connection: Connection, selection: Selection) -> int:
    """How many authors give a document, before duplicates are removed. No text is read."""
    return sum(not c.extra for c in Scope(connection, selection, Mode.SPLIT).take_candidates())
