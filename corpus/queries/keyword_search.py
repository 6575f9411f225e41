"""Testing every candidate of an index, and describing those that pass."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .compared import ComparedAuthors
from .fields import Field, count_authors
from .frequency import MILLION
from .index import Index
from .index.layout import BOUNDARY, KINDS, MIN_AUTHORS, NO_VALUE, PAIR, Floats, Numbers
from .significance import Comparison, q_values

_EXAMPLE_TOKENS = 6
# Most candidates are too rare to pass, or repeat what their words say. Weighing them less in the
# correction for multiple tests leaves more for the others, at the same false discovery rate.
_FULL_WEIGHT_FROM, _PAIR_WEIGHT = 100, 0.25


class Finding(NamedTuple):
    """A candidate that passed: where it is in the index, its `OUTCOME`, and its q."""

    bucket: int
    slot: int
    group: int
    rising: bool
    log_ratio: float
    p: float
    q: float


class KeywordSearch:
    def __init__(self, index: Index, field: Field, controls: Sequence[Field]) -> None:
        self._index, self._field = index, field
        self.authors = authors = ComparedAuthors(index, field, controls)
        self._comparison = Comparison(
            authors.groups, authors.strata, authors.words, ordered=field.ordered
        )
        known = np.flatnonzero(field.codes != NO_VALUE)
        self._words = np.bincount(field.codes[known], index.cells["words"][known])
        large = count_authors(index, field.codes, known, len(field.groups)) >= MIN_AUTHORS
        self._shown = np.flatnonzero(large & (self._words > 0))

    def test(self, kinds: Sequence[str], fdr: float) -> tuple[int, list[Finding]]:
        """How many candidates were tested, and those that passed, the surest first."""
        tests = [self._test(bucket, kinds) for bucket in range(self._index.buckets)]
        if not tests:
            return 0, []
        buckets, outcomes, weights = map(np.concatenate, zip(*tests, strict=True))
        q = q_values(outcomes["p"], weights)
        order = np.lexsort((-outcomes["log_ratio"], outcomes["p"], q))[: np.sum(q <= fdr)]
        passed = zip(
            buckets[order].tolist(), outcomes[order].tolist(), q[order].tolist(), strict=True
        )
        return len(q), [Finding._make((bucket, *outcome, q)) for bucket, outcome, q in passed]

    def describe(self, findings: Sequence[Finding]) -> list[dict[str, Any]]:
        """The fields of a `Keyword` for each."""
        described = {}
        for bucket, own in groupby(sorted(findings), attrgetter("bucket")):
            counts = self._index.counts(bucket)
            for finding in own:
                row = slice(counts.indptr[finding.slot], counts.indptr[finding.slot + 1])
                described[finding] = self._describe(finding, counts.indices[row], counts.data[row])
        return [described[finding] for finding in findings]

    def _test(self, bucket: int, kinds: Sequence[str]) -> tuple[Numbers, NDArray[Any], Floats]:
        """The bucket, outcome and weight of each test."""
        kind = np.array(KINDS)[self._index.candidates(bucket)["kind"]]
        hits = self._index.counts(bucket) @ self.authors.of_cells
        users = np.diff(hits.indptr)
        slots = np.flatnonzero((users >= MIN_AUTHORS) & np.isin(kind, kinds))
        weights = users.clip(max=_FULL_WEIGHT_FROM) * np.where(kind == PAIR, _PAIR_WEIGHT, 1)
        return np.full(len(slots), bucket), self._comparison.test(hits, slots), weights[slots]

    def _describe(self, finding: Finding, cells: Numbers, hits: Numbers) -> dict[str, Any]:
        index, field = self._index, self._field
        *terms, kind = index.candidates(finding.bucket)[finding.slot].tolist()
        terms = [term for term in terms if term != BOUNDARY]
        groups = field.codes[cells]
        by_group = np.bincount(groups - NO_VALUE, hits, len(field.groups) + 1)[1:]
        rates = (by_group[self._shown] / self._words[self._shown] * MILLION).tolist()
        authors = index.cells["author"][cells[groups != NO_VALUE]]
        return {
            "word": " ".join(map(index.term, terms)),
            "kind": KINDS[kind],
            "group": field.groups[finding.group],
            "trend": ("rising" if finding.rising else "falling") if field.ordered else None,
            "effect": finding.log_ratio,
            "p": finding.p,
            "q": finding.q,
            "authors": int(np.count_nonzero(authors[1:] != authors[:-1])) + 1,
            "per_million": {field.groups[g]: r for g, r in zip(self._shown, rates, strict=True)},
            **self._example(terms, cells[groups == finding.group]),
        }

    def _example(self, terms: Sequence[int], cells: Numbers) -> dict[str, str]:
        """The first use in the shortest of these cells, which is the quickest to find."""
        index = self._index
        cell = cells[index.cells["words"][cells].argmin()]
        start, stop = index.cell_edges[cell : cell + 2].tolist()
        text = index.terms_of(index.read("text", start, stop))
        found = (text[:-1] == terms[0]) & (len(terms) == 1 or text[1:] == terms[-1])
        start += int(found.argmax())
        return {
            "example": "".join(index.in_context(start, start + len(terms), _EXAMPLE_TOKENS)),
            "example_author": index["authors"][index.cells["author"][cell]].decode(),
        }
