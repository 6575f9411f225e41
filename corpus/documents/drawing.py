"""Drawing posts until each document is full, replacing those that turn out to be duplicates."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from ..output.progress import track
from .candidates import Candidates
from .duplicates import Flags, Numbers
from .scope import Mode, Scope
from .spool import PostSpool


def draw(
    connection: Connection, candidates: Sequence[Candidates], scope: Scope, spool: PostSpool
) -> list[list[Numbers]]:
    """Fill `spool`. For each of `candidates`, give the numbers of each document's posts in it."""
    drawn = np.zeros(len(candidates), np.int64)  # how many posts of each
    # In words. A document ends with the post that passes its limit.
    goal = np.array([c.documents * c.document_words or np.inf for c in candidates]) + 1
    author_ids = np.array([c.author.id for c in candidates], np.int32)
    in_test_set = np.array([c.in_test_set for c in candidates], bool)
    origins = np.zeros(0, np.int32)  # for each post in the spool, its place in `candidates`
    missing, usable, spare = goal, np.zeros(0, bool), 1
    while (counts := _posts_for(candidates, drawn, missing * spare)).any():
        post_ids = _post_ids(candidates, drawn, drawn + counts)
        spool.add(connection, track(post_ids, "Posts read", int(counts.sum())))
        origins = np.append(origins, np.arange(len(candidates), dtype=np.int32).repeat(counts))
        usable = _usable(spool, scope, author_ids[origins], in_test_set[origins])
        usable &= np.array(spool.is_empty) == 0
        held = np.bincount(origins, np.array(spool.words) * usable, len(candidates))
        # Whoever lost a post to duplicates may lose the next, so each round draws more to spare.
        drawn, missing, spare = drawn + counts, np.maximum(goal - held, 0), spare * 4
    numbers, words = np.flatnonzero(usable), np.array(spool.words)
    by_origin = _grouped(numbers, origins[numbers], len(candidates))
    return [
        list(_cut(own, words[own], c, scope.min_words))
        for c, own in zip(candidates, by_origin, strict=True)
    ]


def _grouped(numbers: Numbers, groups: NDArray[np.int32], count: int) -> list[Numbers]:
    """The numbers in each of `count` groups, in their order."""
    ends = np.cumsum(np.bincount(groups, minlength=count))
    return np.split(numbers[np.argsort(groups, kind="stable")], ends)[:-1]


def _posts_for(candidates: Sequence[Candidates], drawn: Numbers, words: NDArray[Any]) -> Numbers:
    """How many more posts of each hold that many words, as far as there are any."""
    counts = np.zeros(len(candidates), np.int64)
    for index in np.flatnonzero(words).tolist():
        totals = candidates[index].lengths[drawn[index] :].cumsum()
        counts[index] = min(totals.searchsorted(words[index]) + 1, len(totals))
    return counts


def _post_ids(candidates: Sequence[Candidates], starts: Numbers, stops: Numbers) -> Iterator[int]:
    for index in np.flatnonzero(stops > starts).tolist():
        yield from candidates[index].post_ids[starts[index] : stops[index]].tolist()


def _usable(
    spool: PostSpool, scope: Scope, authors: NDArray[np.int32], in_test_set: Flags
) -> Flags:
    """Which posts survive. Text that several authors posted says nothing of any of them."""
    if not spool.signatures:
        return np.ones(len(spool), bool)
    # Copies that are kept must not resemble another author's text either, so they link up.
    keep_repeats = scope.selection.keep_duplicates
    first = spool.signatures.chains() if keep_repeats else spool.signatures.groups(in_test_set)
    by_first_author = authors == authors[first]
    usable = by_first_author if keep_repeats else first == np.arange(len(first))
    if not (scope.mode is Mode.WHOLE or scope.per_post):  # There one copy stays.
        usable = usable & ~_any_in_group(first, ~by_first_author)
    return np.asarray(in_test_set | (usable & ~_any_in_group(first, in_test_set)))


def _any_in_group(first: Numbers, marked: Flags) -> Flags:
    groups = np.zeros(len(first), bool)
    groups[first[marked]] = True
    return groups[first]


def _cut(numbers: Numbers, words: Numbers, wanted: Candidates, min_words: int) -> Iterator[Numbers]:
    """Documents, each ending with the post that passes its limit, until the words are spent."""
    limit = wanted.document_words or words.sum()
    totals = np.concatenate([[0], np.cumsum(words)])
    start = 0
    while start < len(numbers) and totals[start] <= limit * (wanted.documents - 0.5):
        stop = min(int(totals.searchsorted(totals[start] + limit, side="right")), len(numbers))
        if totals[stop] - totals[start] < min_words:
            return
        yield numbers[start:stop]
        start = stop
