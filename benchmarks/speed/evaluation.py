"""`profile eval` beside scikit-learn on the same folds, and beside the first release."""

import json
from collections.abc import Iterator
from pathlib import Path

from corpus.database import Database
from corpus.documents import load_documents
from corpus.selection import Selection
from corpus.splits import cv_splits

from .. import synthetic
from ..harness import Bench, Row, timed, timed_release

_TARGETS = {"ngram-svm": 7, "stack": 2}
_POSTS_EACH = 20
_MOST_MEGABYTES = 3000


def run(bench: Bench) -> Iterator[Row]:
    for authors in (1000,) if bench.quick else (1000, 2000):
        database, folds = _prepare(bench.folder, authors)
        theirs = timed("python", "-m", "benchmarks.baselines.evaluation", folds)
        for model, target in _TARGETS.items():
            options = ("--model", model, "--split", "cv", "--json", "--db", database)
            ours = timed("profile", "eval", *options)
            details: dict[str, object] = {
                "seconds": ours.seconds,
                "baseline_seconds": theirs.seconds,
                "accuracy": json.loads(ours.stdout)["results"][0]["accuracy"],
                "baseline_accuracy": float(theirs.stdout),
            }
            name = f"profile eval {model}, {authors:,} authors"
            yield Row(name, theirs.seconds / ours.seconds, target, details)
    if not bench.quick:
        yield from _at_the_papers_size(bench)


def _at_the_papers_size(bench: Bench) -> Iterator[Row]:
    ours = timed("profile", "eval", "--db", synthetic.database(bench, 1))
    theirs = timed_release(bench, "profile", "eval", "--db", synthetic.release_database(bench, 1))
    name = "profile eval, the paper's size"
    seconds: dict[str, object] = {"seconds": ours.seconds, "baseline_seconds": theirs.seconds}
    yield Row(name, theirs.seconds / ours.seconds, 2, seconds)
    memory: dict[str, object] = {
        "megabytes": ours.megabytes,
        "baseline_megabytes": theirs.megabytes,
    }
    target = theirs.megabytes / _MOST_MEGABYTES
    yield Row(f"{name}, memory", theirs.megabytes / ours.megabytes, target, memory)


def _prepare(folder: Path, authors: int) -> tuple[Path, Path]:
    """A database for us, and its documents and folds in a file for the baseline."""
    posts, database, folds = (folder / f"eval-{authors}.{end}" for end in ("jsonl", "db", "json"))
    synthetic.write_corpus(
        posts, posts=_POSTS_EACH * authors, authors=authors, forums=30, even=True
    )
    timed("corpus", "import", posts, "--db", database)
    with Database(database) as db:
        documents = load_documents(db, Selection(task="age"))
    data = {
        "texts": [document.text for document in documents],
        "labels": [document.label for document in documents],
        "folds": [[list(s.train), list(s.test)] for s in cv_splits(documents, seed=0)],
    }
    folds.write_text(json.dumps(data), encoding="utf-8")
    return database, folds
