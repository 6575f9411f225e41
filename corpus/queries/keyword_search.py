"""Testing every candidate of an index, and describing those that pass."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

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

    def run(self, kinds: Sequence[str], fdr: float) -> tuple[int, list[dict[str, Any]]]:
        """How many were tested, and the fields of each keyword."""
        wanted = [KINDS.index(kind) for kind in kinds]
        tested = [self._test(number, wanted) for number in range(self._index.buckets)]
        p = np.concatenate([np.zeros(0), *(outcomes["p"] for outcomes, _ in tested)])
        weights = np.concatenate([np.zeros(0), *(weights for _, weights in tested)])
        q = np.split(q_values(p, weights), np.cumsum([len(outcomes) for outcomes, _ in tested]))
        found = [
            keyword
            for number, ((outcomes, _), own) in enumerate(zip(tested, q, strict=False))
            if (own <= fdr).any()
            for keyword in self._describe(number, outcomes[own <= fdr], own[own <= fdr])
        ]
        return len(p), sorted(found, key=lambda k: (k["q"], k["p"], -k["effect"], k["word"]))

    def _test(self, bucket: int, kinds: Sequence[int]) -> tuple[NDArray[Any], Floats]:
        """The outcome of each test, and its weight."""
        candidates, counts = self._index.bucket(bucket)
        authors = self.authors.of_cell[counts["cell"]]
        compared = authors != NO_VALUE
        hits = sparse.csr_array(
            (counts["hits"][compared], (counts["slot"][compared], authors[compared])),
            (len(candidates), len(self.authors.words)),
        )
        users = np.diff(hits.indptr)
        slots = np.flatnonzero((users >= MIN_AUTHORS) & np.isin(candidates["kind"], kinds))
        is_pair = candidates["kind"] == KINDS.index(PAIR)
        weights = users.clip(max=_FULL_WEIGHT_FROM) * np.where(is_pair, _PAIR_WEIGHT, 1)
        return self._comparison.test(hits, slots), weights[slots]

    def _describe(
        self, bucket: int, outcomes: NDArray[Any], q: NDArray[Any]
    ) -> Iterator[dict[str, Any]]:
        index, field = self._index, self._field
        candidates, counts = index.bucket(bucket)
        counts = counts[np.isin(counts["slot"], outcomes["row"], kind="table")]
        counts = counts[field.codes[counts["cell"]] != NO_VALUE]
        by_cell = sparse.csr_array(
            (counts["hits"], (counts["slot"], counts["cell"])), (len(candidates), len(index.cells))
        )
        for (slot, group, rising, effect, p), own_q in zip(
            outcomes.tolist(), q.tolist(), strict=True
        ):
            own = slice(by_cell.indptr[slot], by_cell.indptr[slot + 1])
            cells, (*terms, kind) = by_cell.indices[own], candidates[slot].tolist()
            terms = [term for term in terms if term != BOUNDARY]
            hits = np.bincount(field.codes[cells], by_cell.data[own], len(field.groups))
            rates = (hits[self._shown] / self._words[self._shown] * MILLION).tolist()
            yield {
                "word": " ".join(map(index.term, terms)),
                "kind": KINDS[kind],
                "group": field.groups[group],
                "trend": ("rising" if rising else "falling") if field.ordered else None,
                "effect": effect,
                "p": p,
                "q": own_q,
                "authors": int(np.count_nonzero(np.diff(index.cells["author"][cells]))) + 1,
                "per_million": {
                    field.groups[g]: r for g, r in zip(self._shown, rates, strict=True)
                },
                **self._example(terms, cells[field.codes[cells] == group]),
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
