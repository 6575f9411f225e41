"""`--curve`: an experiment repeated with fewer training authors, or on shorter test texts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import median_low
from typing import Any, NamedTuple

from corpus.errors import CorpusError
from corpus.selection import Document
from corpus.splits import Split
from corpus.text import count_words, is_word

from ..features.batch import Batch
from .design import AUTHORS
from .experiment import Experiment

_STEPS = [step * 10**power for power in range(6) for step in (5, 10, 20)]
_POINTS = 6
_FEWEST_AUTHORS = 10
_TOKEN = re.compile(r"\S+")


class Variant(NamedTuple):
    """An experiment to run, and the parts of its answers that are scored apart."""

    experiment: Experiment
    points: dict[Any, Sequence[int]]  # test rows, by number of authors or words or by a field


def variants(experiment: Experiment, curve: str) -> list[Variant]:
    return _fewer_authors(experiment) if curve == AUTHORS else [_shorter_texts(experiment)]


def first_words(document: Document, count: int) -> Document:
    """The document up to the end of its word number `count`, even in the middle of a post."""
    posts, missing = list[str](), count
    for post in document.posts:
        if (words := count_words(post)) >= missing:
            ends = [token.end() for token in _TOKEN.finditer(post) if is_word(token[0])]
            return replace(document, posts=(*posts, post[: ends[missing - 1]]), words=count)
        posts.append(post)
        missing -= words
    return document


def _fewer_authors(experiment: Experiment) -> list[Variant]:
    """Each training side holds the smaller ones. The last point is the experiment itself."""
    orders = [_authors_in_turn(experiment, fold) for fold in experiment.folds]
    everyone = [len(order) for order in orders]
    fewest = max(_FEWEST_AUTHORS, 2 * len(experiment.classes))
    sizes = [size for size in _STEPS if fewest <= size < min(everyone)]
    if not sizes:
        raise CorpusError(
            f"--curve authors has too few training authors to thin: {min(everyone)}. Leave it out."
        )
    found, tested = [], experiment.tested
    for size in sizes[1 - _POINTS :]:
        folds = [
            replace(fold, train=sorted(row for rows in order[:size] for row in rows))
            for fold, order in zip(experiment.folds, orders, strict=True)
        ]
        found.append(Variant(replace(experiment, folds=folds), {size: tested}))
    return [*found, Variant(experiment, {round(sum(everyone) / len(everyone)): tested})]


def _authors_in_turn(experiment: Experiment, fold: Split) -> list[list[int]]:
    """Each training author's rows, in a random order whose every start keeps the class shares."""
    rows_of, by_class = defaultdict(list), defaultdict(list)
    for row in fold.train:
        rows_of[experiment.authors[row]].append(row)
    for rows in Random(experiment.seed).sample(list(rows_of.values()), len(rows_of)):
        by_class[None if experiment.is_numeric else experiment.labels[rows[0]]].append(rows)
    turns = [(n / len(some), rows) for some in by_class.values() for n, rows in enumerate(some)]
    return [rows for _, rows in sorted(turns)]


def _shorter_texts(experiment: Experiment) -> Variant:
    """Every length is tested on the same documents: those that reach the longest."""
    documents, tested = list(experiment.documents), experiment.tested
    words = {row: count_words(documents[row].text) for row in tested}
    typical = median_low(words.values())
    lengths = [length for length in _STEPS if length <= typical][-_POINTS:]
    if len(lengths) < 2:
        raise CorpusError(f"--curve words needs longer texts than {typical} words. Leave it out.")
    cuts: dict[int, range] = {}
    for row in (row for row in tested if words[row] >= lengths[-1]):
        cuts[row] = range(len(documents), len(documents) + len(lengths))
        documents += [first_words(documents[row], length) for length in lengths]
    folds = [
        replace(fold, test=test)
        for fold in experiment.folds
        if (test := [cut for row in fold.test for cut in cuts.get(row, ())])
    ]
    return Variant(
        replace(experiment, batch=Batch(documents), folds=folds),
        {length: [rows[n] for rows in cuts.values()] for n, length in enumerate(lengths)},
    )
