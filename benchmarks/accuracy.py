"""What the accuracy benchmarks share: a database of the public corpora, and a table for each."""

import argparse
import gzip
import json
import logging
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from author_profiling.evaluation import Design, Result, evaluate
from author_profiling.evaluation.results import Part
from corpus.database import Database
from corpus.importing import import_files
from corpus.output.tables import Table
from corpus.selection import Selection
from corpus.text import count_words

from .harness import DATA

# Each source's path under DATA, and the headers that are not our field names.
_SOURCES: Mapping[str, tuple[str, Mapping[str, str]]] = {
    "tagit-train": ("tag-it/training_filtered.csv", {"author": "Id", "text": "Sentence"}),
    "tagit-1": ("tag-it/test_task1.txt", {}),
    "tagit-2a": ("tag-it/test_task2a.txt", {}),
    "blogs": ("blogs/posts.jsonl.gz", {}),
    "pan": ("pan22-irony", {}),
    "ironita-train": ("ironita/training_ironita2018.csv", {}),
    "ironita-test": ("ironita/test_gold_ironita2018.csv", {}),
    "sentipolc": ("ironita/sentipolc16_officialdistrib_train.csv", {"irony": "iro"}),
    "multipico": ("multipico/italian_dev.jsonl", {}),
}
PROLIFIC = "prolific"  # the bloggers with this many words or more:
_PROLIFIC_WORDS = 5000
# Columns that are imported once more as a user's own labels, which have no recipe.
_OWN_LABELS = {
    "tagit-train": {"decade": "Age", "sex": "Gender", "subject": "Topic"},
    PROLIFIC: {"sex": "sex", "industry": "industry"},
}


@dataclass(frozen=True)
class Trial:
    """One run of `profile eval`, and the scores of it to show."""

    name: str
    selection: Selection
    design: Design
    models: Sequence[str]
    metrics: Sequence[str]


def main(trials: Sequence[Trial], description: str | None) -> None:
    names = [trial.name for trial in trials]
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--trial", action="append", choices=names, help="run only these trials")
    parser.add_argument("--model", action="append", help="run only these of a trial's models")
    parser.add_argument("--json", action="store_true", help="print a JSON line for each result")
    options = parser.parse_args()
    chosen = [trial for trial in trials if trial.name in (options.trial or names)]
    sources = {
        source
        for t in chosen
        for source in (*t.selection.sources, *t.design.train_sources, *t.design.test_sources)
    }
    with corpora(sources) as db:
        for trial in chosen:
            if models := [name for name in trial.models if name in (options.model or [name])]:
                print(_run(db, trial, models, options.json), flush=True)


@contextmanager
def corpora(sources: Iterable[str]) -> Iterator[Database]:
    """A scratch database of these sources."""
    if not DATA.is_dir():
        sys.exit(f"The corpora are not in {DATA}. Name their folder in CORPUS_DATA.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("corpus").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "corpus.db")) as db:
        for source in sorted(sources):
            path, columns = (_prolific(folder), {}) if source == PROLIFIC else _SOURCES[source]
            labels = _OWN_LABELS.get(source, {})
            import_files(db, [DATA / path], source=source, columns=columns, labels=labels)
        yield db


def _prolific(folder: str) -> Path:
    """Their gender also poses as the irony of each post, to try a recipe on the wrong task."""
    with gzip.open(DATA / _SOURCES["blogs"][0], "rt", encoding="utf-8") as file:
        posts = [json.loads(line) for line in file]
    words = Counter[str]()
    for post in posts:
        words[post["author"]] += count_words(post["text"])
    path = Path(folder, "prolific.jsonl")
    with path.open("w", encoding="utf-8") as out:
        for post in (post for post in posts if words[post["author"]] >= _PROLIFIC_WORDS):
            industry = None if post["topic"] == "indUnk" else post["topic"]
            own = {"sex": post["gender"], "industry": industry, "irony": post["gender"] == "male"}
            print(json.dumps(post | own), file=out)
    return path


def _run(db: Database, trial: Trial, models: Sequence[str], as_json: bool) -> str:
    results = evaluate(db, trial.selection, trial.design, models=models).results
    if as_json:
        return "\n".join(json.dumps({"trial": trial.name, **r.as_json()}) for r in results)
    rows = [[result.model, *_cells(result, trial)] for result in results]
    rows += [
        [f"{results[-1].model}, {part.value}", *_cells(part, trial)]
        for parts in results[-1].by.values()
        for part in parts
    ]
    title = f"{trial.name}: trained on {results[0].n_train:,}, tested on {results[0].n_test:,}"
    return Table(title, ["model", *trial.metrics], rows).text() + "\n"


def _cells(found: Result | Part, trial: Trial) -> list[str]:
    return [
        "{:.3f} [{:.3f}, {:.3f}]".format(found.scores[metric], *found.intervals[metric])
        for metric in trial.metrics
    ]
