"""Where a query occurs."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..errors import CorpusError
from ..output.progress import track
from .index import Index
from .index.layout import BOUNDARY, Flags, Numbers
from .syntax import Pattern, Step, parse

# An expression gets this long, and more on a large corpus: many times what a sound one needs.
SECONDS = 5.0
_SECONDS_A_TERM, _SECONDS_A_TOKEN = 2e-5, 4e-6
_TOKENS_AT_ONCE = 200_000


class Hits(NamedTuple):
    """Positions in the text, ascending, and how many tokens match at each."""

    starts: Numbers
    lengths: Numbers


def search(index: Index, text: str, *, in_text: bool = False) -> Hits:
    query = parse(text, index.tokenizer, in_text=in_text)
    if query.in_text:
        if index.layer != "word":
            raise CorpusError(f"{text!r} searches running text. Drop --layer {index.layer}.")
        return _in_text(index, query.in_text)
    steps = {step for phrase in query.phrases for step in phrase}
    terms = {step: _terms(index, step) for step in steps}
    found = [
        (_phrase(index, [terms[step] for step in phrase]), len(phrase))
        for phrase in sorted(query.phrases, key=len, reverse=True)
    ]
    if len(found) == 1:
        starts, length = found[0]
        return Hits(starts, np.broadcast_to(length, starts.shape))
    # Of the alternatives that start together, the longest counts.
    starts, first = np.unique(np.concatenate([s for s, _ in found]), return_index=True)
    return Hits(starts, np.repeat([n for _, n in found], [len(s) for s, _ in found])[first])


def hits_by_cell(index: Index, hits: Hits) -> Numbers:
    return np.diff(hits.starts.searchsorted(index.cell_edges))


def _terms(index: Index, step: Step) -> Numbers:
    """The numbers of the terms that fit."""
    if isinstance(step, str):
        number = index.term_number(step.upper() if index.layer == "tag" else step)
        return np.array([number] if number else [], np.int64)
    vocabulary = index.lines("terms")
    if step.pattern == ".*":
        return np.arange(1, len(vocabulary))
    with _time_limit(step, len(vocabulary) * _SECONDS_A_TERM) as left:
        fits = [step.fullmatch(term, timeout=left()) is not None for term in vocabulary[1:]]
    return np.flatnonzero(fits) + 1


def _phrase(index: Index, steps: Sequence[Numbers]) -> Numbers:
    """Take the positions of the rarest step, and look at their neighbours."""
    fewest = min(map(len, steps))
    # Looking up thousands of terms costs more than the positions that it could save.
    spans = {place: index.spans(s) for place, s in enumerate(steps) if len(s) <= fewest + 1000}
    rarest = min(spans, key=lambda place: (spans[place]["stop"] - spans[place]["start"]).sum())
    starts = index.positions(spans[rarest])
    if rarest:
        starts = starts[starts.searchsorted(np.uint32(rarest)) :] - np.uint32(rarest)
    for place, terms in enumerate(steps):
        if place != rarest:
            starts = starts[_among(index.terms_at(starts + np.uint32(place)), terms)]
    return starts


def _among(found: Numbers, terms: Numbers) -> Flags:
    return np.asarray(found == terms[0]) if len(terms) == 1 else np.isin(found, terms)


def _in_text(index: Index, pattern: Pattern) -> Hits:
    """Search each post by itself. A match is widened to whole tokens."""
    forms = np.array(["\n", *(f.replace("’", "'") for f in index.lines("forms")[1:])], object)
    widths = np.fromiter(map(len, forms), np.int64)
    starts, stops = [], []
    for first, text in _stretches(index):
        spans, offset = [], 0
        with _time_limit(pattern, len(text) * _SECONDS_A_TOKEN) as left:
            for post in "".join(forms[text].tolist()).split("\n"):
                found = pattern.finditer(post.rstrip(" "), timeout=left())
                spans += [(offset + m.start(), offset + m.end() - 1) for m in found if m[0]]
                offset += len(post) + 1
        places = first + widths[text].cumsum().searchsorted(
            np.reshape(sorted(spans), (-1, 2)), "right"
        )
        starts.append(places[:, 0].astype(np.uint32))
        stops.append(places[:, 1].astype(np.uint32) + 1)
    return Hits(np.concatenate(starts), np.concatenate(stops) - np.concatenate(starts))


def _stretches(index: Index) -> Iterator[tuple[int, Numbers]]:
    """The text in parts that hold whole posts, each with its position."""
    starts = range(0, int(index.cell_edges[-1]), _TOKENS_AT_ONCE)
    rest: Numbers = np.zeros(0, np.uint32)
    for start in track(starts, "Searching", len(starts)):
        text = np.concatenate([rest, index.read("text", start, start + _TOKENS_AT_ONCE)])
        whole = np.flatnonzero(text == BOUNDARY).max(initial=0)
        yield start - len(rest), text[:whole]
        rest = text[whole:]


@contextmanager
def _time_limit(pattern: Pattern, extra_seconds: float) -> Iterator[Callable[[], float]]:
    """Yield a function that tells how much time is left."""
    deadline = time.monotonic() + SECONDS + extra_seconds

    def left() -> float:
        if (seconds := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds

    try:
        yield left
    except (TimeoutError, MemoryError):
        raise CorpusError(
            f"The search for {pattern.pattern!r} was stopped, as it might never end. Avoid a "
            "repeat inside a repeat, such as (a+)+."
        ) from None
