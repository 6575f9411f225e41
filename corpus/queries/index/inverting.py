"""From the text to its lists: where each term is, and how often each cell has each candidate."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...output.progress import track
from ...text.tokens import TokenKind
from .files import Draft
from .layout import BUCKET_SIZE, KINDS, MIN_AUTHORS, PAIR, Flags, Numbers

Segments = Sequence[tuple[int, int]]

MOST_TERMS, MOST_PAIRS = 100_000, 50_000
# Rarer pairs are forgotten between segments. They are far from the commonest.
_PAIRS_REMEMBERED = 2_000_000
_LOW_BITS = 2**32 - 1


def write_positions(draft: Draft, segments: Segments) -> None:
    draft.extend("segment_starts", [0])
    for start, terms in _terms(draft, segments, "Sorting words"):
        ordered = np.sort(_join(terms, np.arange(start, start + len(terms))))
        held, counts = _runs(ordered >> 32)
        stops = draft.lengths["positions"] + counts.cumsum()
        draft.extend("positions", ordered & _LOW_BITS)
        draft.extend("segment_terms", held)
        draft.extend_columns("segment_spans", stops - counts, stops)
        draft.extend("segment_starts", [draft.lengths["segment_terms"]])


def write_counts(draft: Draft, segments: Segments, term_kinds: Sequence[str | None]) -> None:
    """Choose the candidates, and count them. A term whose kind is not in `KINDS` is never one."""
    kinds = np.array([KINDS.index(kind) if kind in KINDS else -1 for kind in term_kinds])
    is_word = kinds == KINDS.index(TokenKind.WORD)
    singles, pairs = _commonest(draft, segments, kinds >= 0, is_word)
    draft.extend_columns("candidates", singles, np.zeros_like(singles), kinds[singles])
    pair_kinds = np.full(len(pairs), KINDS.index(PAIR))
    draft.extend_columns("candidates", pairs >> 32, pairs & _LOW_BITS, pair_kinds)
    buckets = max(-(-draft.lengths["candidates"] // BUCKET_SIZE), 1)
    slots, homes = np.divmod(np.arange(draft.lengths["candidates"]), buckets)
    addresses = homes * BUCKET_SIZE + slots
    of_term = np.full(len(kinds), -1)
    of_term[singles] = addresses[: len(singles)]
    cell_starts = draft.read("cells")["start"]
    for start, terms in _terms(draft, segments, "Counting words"):
        cells = cell_starts.searchsorted(np.arange(start, start + len(terms)), "right") - 1
        places, seen = _pairs(terms, is_word)
        numbers = pairs.searchsorted(seen)
        known = np.append(pairs, -1)[numbers] == seen
        found = np.concatenate([of_term[terms], addresses[len(singles) + numbers[known]]])
        keys = _join(found, np.concatenate([cells, cells[places[known]]]))
        keys, hits = _runs(np.sort(keys[found >= 0]))
        edges = (keys >> 32).searchsorted(np.arange(buckets + 1) * BUCKET_SIZE)
        draft.extend("count_starts", draft.lengths["count_hits"] + edges)
        draft.extend("count_slots", (keys >> 32) % BUCKET_SIZE)
        draft.extend("count_cells", keys & _LOW_BITS)
        draft.extend("count_hits", hits)


def _commonest(
    draft: Draft, segments: Segments, allowed: Flags, is_word: Flags
) -> tuple[Numbers, Numbers]:
    """The terms, and the pairs of words, each in ascending order."""
    term_hits = np.zeros(len(allowed), np.int64)
    pairs: Numbers = np.zeros(0, np.int64)
    pair_hits = np.zeros_like(pairs)
    for _, terms in _terms(draft, segments, "Finding pairs"):
        term_hits += np.bincount(terms, minlength=len(allowed))
        new, new_hits = _runs(np.sort(_pairs(terms, is_word)[1]))
        order = np.concatenate([pairs, new]).argsort(kind="stable")
        merged, lengths = _runs(np.concatenate([pairs, new])[order])
        hits = np.concatenate([[0], np.concatenate([pair_hits, new_hits])[order].cumsum()])
        merged_hits = np.diff(hits[lengths.cumsum()], prepend=0)
        kept = _top(merged_hits, _PAIRS_REMEMBERED, at_least=1)
        pairs, pair_hits = merged[kept], merged_hits[kept]
    singles = _top(term_hits * allowed, MOST_TERMS, at_least=MIN_AUTHORS)
    return singles, pairs[_top(pair_hits, MOST_PAIRS, at_least=MIN_AUTHORS)]


def _top(hits: Numbers, most: int, *, at_least: int) -> Numbers:
    """The places of the `most` highest. Those that tie at the limit are all left out."""
    if len(hits) > most:
        at_least = max(at_least, np.partition(hits, -most - 1)[-most - 1] + 1)
    return np.flatnonzero(hits >= at_least)


def _terms(draft: Draft, segments: Segments, description: str) -> Iterator[tuple[int, Numbers]]:
    form_terms = draft.read("form_terms")
    for start, stop in track(segments, description, len(segments)):
        yield start, form_terms[draft.read("text", start, stop)]


def _pairs(terms: Numbers, is_word: Flags) -> tuple[Numbers, Numbers]:
    """Where one word follows another, and the two as one number."""
    words = is_word[terms]
    places = np.flatnonzero(words[:-1] & words[1:])
    return places, _join(terms[places], terms[places + 1])


def _join(high: Numbers, low: Numbers) -> Numbers:
    return np.asarray(high.astype(np.int64) << 32 | low)


def _runs(ordered: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct values of a sorted array, and how often each comes."""
    starts = np.flatnonzero(np.diff(ordered, prepend=-1))
    return ordered[starts], np.diff(starts, append=len(ordered))
