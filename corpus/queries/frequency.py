"""`corpus freq`: how often each group writes something."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import CorpusError
from .fields import Field, Fields, Value, crossed, left_out_notes, listed, with_fields
from .index import Index, Location, open_index
from .index.layout import MIN_AUTHORS, NO_VALUE, Numbers
from .intervals import rate_interval
from .searching import hits_by_cell, search
from .syntax import doubts

MILLION = 1_000_000


@dataclass(frozen=True)
class Frequency:
    """`authors` wrote the group's `words`, and `authors_using` of them its `hits`."""

    group: dict[str, Value]
    query: str
    hits: int
    words: int
    authors: int
    authors_using: int
    per_million: float
    interval: tuple[float, float]  # 95%, over authors

    def as_json(self) -> dict[str, Any]:
        return with_fields(self.group, {k: v for k, v in vars(self).items() if k != "group"})


@dataclass(frozen=True)
class Frequencies:
    groups: dict[str, list[Value]]  # those shown, in order, for each field asked
    sources: list[str]
    rows: list[Frequency]
    hidden: int  # groups of under five authors
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"rows": [row.as_json() for row in self.rows]}


def frequencies(
    db: Location,
    queries: str | Sequence[str],
    by: str | Sequence[str] = (),
    *,
    regex: bool = False,
    sources: Sequence[str] = (),
    lang: str | None = None,
    age_classes: str | None = None,
    layer: str = "word",
) -> Frequencies:
    """Each query's hits per million words, in the groups of up to two fields.

    >>> frequencies("corpus.db", ["xd", "cmq|comunque"], by=["age", "year"])  # doctest: +SKIP
    """
    queries = [queries] if isinstance(queries, str) else list(dict.fromkeys(queries))
    if not queries:
        raise CorpusError("There is no query. Give a word, such as cmq.")
    if len(listed(by)) > 2:
        raise CorpusError("--by takes one or two fields, such as age,year.")
    with open_index(db, sources, lang, layer) as index:
        fields = Fields(index, age_classes).named(listed(by))
        groups = _Groups(index, fields)
        rows = [
            row
            for query in queries
            for row in groups.rows(query, hits_by_cell(index, search(index, query, in_text=regex)))
        ]
        notes = [note for field in fields for note in left_out_notes(index, field)]
        if groups.hidden:
            notes.append(f"Groups hidden for having under five authors: {groups.hidden:,}.")
        notes += [note for query in queries if not regex for note in doubts(query)]
        notes += index.notes
        shown = {
            field.name: sorted({row.group[field.name] for row in rows}, key=field.groups.index)
            for field in fields
        }
        return Frequencies(shown, index.sources, rows, groups.hidden, notes)


class _Groups:
    """The cells that have every field, gathered by group, and within it by author."""

    def __init__(self, index: Index, fields: Sequence[Field]) -> None:
        known = np.ones(len(index.cells), bool)
        for field in fields:
            known &= field.codes != NO_VALUE
        numbers = crossed(fields, len(known))
        self._cells = np.flatnonzero(known)[numbers[known].argsort(kind="stable")]
        opens_group = np.diff(numbers[self._cells], prepend=-1) != 0
        opens_author = np.diff(index.cells["author"][self._cells], prepend=-1) != 0
        self._authors = np.flatnonzero(opens_group | opens_author)
        self._words = self._by_author(index.cells["words"])
        edges = [*np.flatnonzero(opens_group[self._authors]).tolist(), len(self._authors)]
        self._shown = [
            (
                {f.name: f.groups[f.codes[self._cells[self._authors[a]]]] for f in fields},
                slice(a, b),
            )
            for a, b in pairwise(edges)
            if b - a >= MIN_AUTHORS and self._words[a:b].any()
        ]
        self.hidden = len(edges) - 1 - len(self._shown)

    def rows(self, query: str, by_cell: Numbers) -> Iterator[Frequency]:
        by_author = self._by_author(by_cell)
        # The mean hits of an author who has any: how much one more could add.
        usual = by_author.sum() / max(np.count_nonzero(by_author), 1)
        for group, authors in self._shown:
            hits, words = by_author[authors], self._words[authors]
            limits = rate_interval(hits.astype(float), words.astype(float), max(usual, 1))
            yield Frequency(
                group=group,
                query=query,
                hits=int(hits.sum()),
                words=int(words.sum()),
                authors=len(hits),
                authors_using=int(np.count_nonzero(hits)),
                per_million=float(hits.sum() / words.sum() * MILLION),
                interval=(limits[0] * MILLION, limits[1] * MILLION),
            )

    def _by_author(self, by_cell: Numbers) -> Numbers:
        return np.add.reduceat(by_cell[self._cells], self._authors)
