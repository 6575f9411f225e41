"""The one way out of the database: masked, de-duplicated documents with one true label each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..database import Database
from ..errors import CorpusError
from ..selection import Document, Selection
from .defaults import resolve
from .sample import Sample

__all__ = ["Sample", "every_author", "load_documents", "load_train_test", "resolve", "whole_corpus"]


def load_documents(db: Database, selection: Selection) -> list[Document]:
    """A document for each author with a label, or for each post where posts are labelled."""
    with Sample(db, selection) as sample:
        return list(sample.documents())


def load_train_test(
    db: Database, selection: Selection, train_sources: Sequence[str], test_sources: Sequence[str]
) -> tuple[list[Document], list[Document]]:
    """All the text of two published sets. The test set stays whole; training loses its repeats."""
    if both := sorted(set(train_sources) & set(test_sources)):
        raise CorpusError(
            f"{both[0]!r} is named to train and to test. Use --source {both[0]} to split it."
        )
    pooled = replace(selection, sources=(*train_sources, *test_sources))
    with Sample(db, pooled, test_sources=test_sources) as sample:
        documents = list(sample.documents())
    train = [document for document in documents if document.source in train_sources]
    test = [document for document in documents if document.source in test_sources]
    for side, names in ((train, train_sources), (test, test_sources)):
        if not side:
            raise CorpusError(
                f"No author in {', '.join(names)} has text of their own and a label for "
                f"{sample.scope.task}. Check `corpus stats --source {names[0]}`."
            )
    return train, test


def every_author(db: Database, selection: Selection) -> Iterator[Document]:
    """A document for each author, labelled or not, of at most `selection.max_words`."""
    with Sample(db, selection, whole=True) as sample:
        yield from sample.documents()


def whole_corpus(db: Database, selection: Selection) -> Iterator[Document]:
    """Every post as its own document, labelled or not, grouped by author."""
    with Sample(db, replace(selection, max_words=0), whole=True) as sample:
        yield from sample.documents(unit="post")
