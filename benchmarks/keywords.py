"""Whether keywords are true, on TAG-it: beside log-likelihood, which counts tokens as independent.

Ages shuffled within topics should give no keyword. A keyword of the training authors should lean
the same way among the test files' authors. Intervals should cover the rate of a whole corpus.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy import sparse, stats

from corpus.database import Database
from corpus.importing import import_files
from corpus.output.tables import Table
from corpus.queries import keywords
from corpus.queries.fields import Field, Fields
from corpus.queries.index import Index, open_index
from corpus.queries.index.layout import KINDS, MIN_AUTHORS, Floats, Numbers
from corpus.queries.intervals import rate_interval
from corpus.queries.keyness import FALSE_DISCOVERIES
from corpus.queries.keyword_search import KeywordSearch

from .harness import DATA

_FILES = {
    "train": ("training_filtered.csv", {"author": "Id", "text": "Sentence"}),
    "test-1": ("test_task1.txt", {}),
    "test-2a": ("test_task2a.txt", {}),
}


class Counts:
    """Each candidate's hits by author. In TAG-it an author has one age and topic, so one cell."""

    def __init__(self, index: Index) -> None:
        self.age, self.topic = Fields(index, None).named(["age", "topic"])
        self.words = index.cells["words"].astype(float)
        buckets = range(index.buckets)
        self.hits = sparse.vstack([index.counts(bucket) for bucket in buckets]).tocsr()
        self.names = [
            f"{index.term(first)} {index.term(second)}".strip()
            for bucket in buckets
            for first, second, _ in index.candidates(bucket)
        ]


def import_tag_it(db: Database, sources: Sequence[str]) -> None:
    for source in sources:
        name, columns = _FILES[source]
        import_files(db, [DATA / "tag-it" / name], source=source, columns=columns)


def log_likelihood(counts: Counts, ages: Numbers) -> dict[str, bool]:
    """The usual keywords, under 30 against 40 and over, and whether each is the older's."""
    sides = np.stack([ages <= 1, ages >= 3], axis=1).astype(float)
    rows = np.flatnonzero((counts.hits > 0) @ sides.sum(axis=1) >= MIN_AUTHORS)
    seen, sizes = counts.hits[rows] @ sides, counts.words @ sides
    expected = np.outer(seen.sum(axis=1), sizes / sizes.sum())
    p = stats.power_divergence(seen, expected, axis=1, lambda_="log-likelihood").pvalue
    passed = np.flatnonzero(stats.false_discovery_control(p) <= FALSE_DISCOVERIES)
    surest = passed[p[passed].argsort(kind="stable")]
    return {counts.names[rows[row]]: seen[row, 1] > expected[row, 1] for row in surest}


def after_shuffles(db: Database, shuffles: int, seed: int = 0) -> dict[str, list[int]]:
    """How many keywords each method finds, each time that ages are shuffled within topics."""
    random = np.random.default_rng(seed)
    found: dict[str, list[int]] = {"ours": [], "log-likelihood": []}
    with open_index(db, ["train"]) as index:
        counts = Counts(index)
        for _ in range(shuffles):
            age = _shuffled(counts.age, counts.topic, random)
            search = KeywordSearch(index, age, [counts.topic])
            found["ours"].append(len(search.test(KINDS, FALSE_DISCOVERIES)[1]))
            found["log-likelihood"].append(len(log_likelihood(counts, age.codes)))
    return found


def _shuffled(field: Field, within: Field, random: np.random.Generator) -> Field:
    codes = field.codes.copy()
    for group in np.unique(within.codes):
        codes[within.codes == group] = random.permutation(codes[within.codes == group])
    return replace(field, codes=codes)


def _directions(counts: Counts) -> dict[str, bool]:
    """Whether the rate rises with age, by a plain slope within topics, where five use it."""
    ages = counts.age.codes.astype(float)
    topics = counts.topic.codes
    ages -= (np.bincount(topics, ages) / np.bincount(topics))[topics]
    slopes = counts.hits @ (ages / counts.words.clip(1))
    used = np.flatnonzero(np.diff(counts.hits.indptr) >= MIN_AUTHORS)
    return {counts.names[row]: slopes[row] > 0 for row in used}


def _held_out(db: Database) -> Iterator[list[str]]:
    ours = {k.word: k.trend == "rising" for k in keywords(db, sources=["train"]).keywords}
    with open_index(db, ["train"]) as index:
        counts = Counts(index)
    theirs = log_likelihood(counts, counts.age.codes)
    methods = {
        "ours": ours,
        "log-likelihood": theirs,
        "its surest, as many as ours": dict(list(theirs.items())[: len(ours)]),
    }
    tests = []
    for source in ("test-1", "test-2a"):
        with open_index(db, [source]) as index:
            tests.append(_directions(Counts(index)))
    for method, found in methods.items():
        held = [[test[w] == rising for w, rising in found.items() if w in test] for test in tests]
        yield [method, str(len(found)), *(f"{np.mean(h):.0%} of {len(h)}" for h in held)]


def _coverage(counts: Counts, authors: int, random: np.random.Generator) -> tuple[float, float]:
    """How often a sample's interval holds the rate of all: ours, and one over tokens."""
    common = np.flatnonzero(np.diff(counts.hits.indptr) >= 50)
    covered = []
    for row in random.choice(common, 4000):
        every: Floats = counts.hits[[row]].toarray()[0].astype(float)
        drawn = random.integers(len(every), size=authors)
        hits, words, rate = every[drawn], counts.words[drawn], every.sum() / counts.words.sum()
        low, high = rate_interval(hits, words, every.sum() / np.count_nonzero(every))
        tails = stats.poisson.cdf([hits.sum(), hits.sum() - 1], rate * words.sum())
        covered.append((low <= rate <= high, tails[0] > 0.025 and tails[1] < 0.975))
    ours, by_tokens = np.mean(covered, axis=0)
    return ours, by_tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shuffles", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not DATA.is_dir():
        sys.exit(f"The corpora are not in {DATA}. Name their folder in CORPUS_DATA.")
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict("os.environ", CORPUS_CACHE=folder),
        Database(Path(folder, "corpus.db")) as db,
    ):
        import_tag_it(db, list(_FILES))
        shuffled = [
            [method, str(np.count_nonzero(found)), f"{np.mean(found):.2f}"]
            for method, found in after_shuffles(db, options.shuffles, options.seed).items()
        ]
        held_out = list(_held_out(db))
        with open_index(db, ["train"]) as index:
            counts, random = Counts(index), np.random.default_rng(options.seed)
        covered = [[n, *(f"{c:.1%}" for c in _coverage(counts, n, random))] for n in (10, 50, 300)]
    for table in (
        Table(f"{options.shuffles} shuffles", ["method", "with a keyword", "mean found"], shuffled),
        Table("Direction holds, within topics", ["method", "found", "test-1", "test-2a"], held_out),
        Table("Coverage of 95% intervals", ["authors", "ours", "over tokens"], covered),
    ):
        print(table.text(), end="\n\n")


if __name__ == "__main__":
    main()
