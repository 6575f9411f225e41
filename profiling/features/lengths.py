"""The same authors at other lengths, from which a model learns what a length is worth."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corpus.selection import POST_SEPARATOR, Document

from .batch import Array, Batch

SHORT_TEXT = 1000  # characters: under this, documents are single posts

_OPENINGS = (70, 280, 1100, 4400)  # characters: about 12, 50, 200 and 800 words
_FEWEST_JOINED, _MOST_JOINED = 3, 5


def is_short(batch: Batch) -> bool:
    return not len(batch) or bool(np.median(batch.lengths()) < SHORT_TEXT)


def author_shares(batch: Batch) -> Array:
    """Each document's share of its author, so that every author counts once. Posts count whole."""
    authors = batch.groups()
    return np.ones(len(batch)) if is_short(batch) else 1 / np.bincount(authors)[authors]


def opening_lengths(batch: Batch) -> list[int]:
    """The lengths, well under that of these documents, at which to try a model."""
    usual = 0 if is_short(batch) else np.median(batch.lengths())
    return [length for length in _OPENINGS if 2 * length < usual]


def openings(batch: Batch, length: int) -> tuple[Batch, Array]:
    """The start of each author's first document, and the rows of those documents."""
    rows = np.unique(batch.groups(), return_index=True)[1]
    return Batch(_part(batch.documents[row], 0, length) for row in rows), rows


def joined(batch: Batch, codes: Array) -> tuple[Batch, Array]:
    """One long document for each author who has several of one label, and a row of each."""
    by_author = defaultdict(list)
    for row, key in enumerate(zip(batch.groups(), codes, strict=True)):
        by_author[key].append(row)
    several = [rows[:_MOST_JOINED] for rows in by_author.values() if len(rows) >= _FEWEST_JOINED]
    documents = (
        replace(
            batch.documents[rows[0]],
            posts=tuple(post for row in rows for post in batch.documents[row].posts),
        )
        for rows in several
    )
    return Batch(documents), np.array([rows[0] for rows in several], dtype=int)


def windows(document: Document, longest: int) -> Iterator[Document]:
    """The document in equal parts of at most about `longest` characters."""
    length = len(document.text)
    cuts = np.linspace(0, length, -(-length // longest) + 1, dtype=int)
    return (_part(document, start, end) for start, end in pairwise(cuts))


def _part(document: Document, start: int, end: int) -> Document:
    """Each end moves on to a space close by, so that no word is cut."""
    text = document.text
    start, end = (at and max(text.find(" ", at, at + 30), at) for at in (start, end))
    return replace(document, posts=tuple(text[start:end].strip().split(POST_SEPARATOR)))
