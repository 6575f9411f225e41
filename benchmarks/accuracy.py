"""What the accuracy benchmarks share: a database of the public corpora, and a table for each."""

import argparse
import json
import logging
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from author_profiling.evaluation import Design, evaluate
from corpus.database import Database
from corpus.importing import import_files
from corpus.output.tables import Table
from corpus.selection import Selection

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
    if not DATA.is_dir():
        sys.exit(f"The corpora are not in {DATA}. Name their folder in CORPUS_DATA.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("corpus").setLevel(logging.INFO)
    chosen = [trial for trial in trials if trial.name in (options.trial or names)]
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder, "corpus.db")) as db:
        _import_sources(db, chosen)
        for trial in chosen:
            if models := [name for name in trial.models if name in (options.model or [name])]:
                print(_run(db, trial, models, options.json), flush=True)


def _import_sources(db: Database, trials: Sequence[Trial]) -> None:
    needed = {
        source
        for t in trials
        for source in (*t.selection.sources, *t.design.train_sources, *t.design.test_sources)
    }
    for source in sorted(needed):
        path, columns = _SOURCES[source]
        import_files(db, [DATA / path], source=source, columns=columns)


def _run(db: Database, trial: Trial, models: Sequence[str], as_json: bool) -> str:
    results = evaluate(db, trial.selection, trial.design, models=models).results
    if as_json:
        return "\n".join(json.dumps({"trial": trial.name, **r.as_json()}) for r in results)
    rows = [
        [
            result.model,
            *(
                "{:.3f} [{:.3f}, {:.3f}]".format(result.scores[metric], *result.intervals[metric])
                for metric in trial.metrics
            ),
        ]
        for result in results
    ]
    title = f"{trial.name}: trained on {results[0].n_train:,}, tested on {results[0].n_test:,}"
    return Table(title, ["model", *trial.metrics], rows).text() + "\n"
