"""An evaluation, and the tables that show it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from corpus.output.tables import Cell, Table

from .metrics import confusion
from .results import Result, by_experiment

_HEADINGS = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "weighted_f1": "weighted F1",
    "within_one_accuracy": "within one class",
    "auc": "AUC",
}


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    results: list[Result]
    settings: dict[str, Any]
    notes: list[str]
    paper_tables: list[Table] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        found = {
            "results": [result.as_json() for result in self.results],
            "notes": self.notes,
            "settings": self.settings,
        }
        if self.paper_tables:
            found["tables"] = [asdict(table) for table in self.paper_tables]
        return found

    def tables(self) -> list[Table]:
        groups = by_experiment(self.results)
        return self.paper_tables or [table for group in groups for table in _tables(group)]

    def __str__(self) -> str:
        notes = "\n".join(f"Note: {note}" for note in self.notes)
        return "\n\n".join([*(table.text() for table in self.tables()), notes]).rstrip()


def scores_table(results: Sequence[Result]) -> Table:
    """The scores of models that shared an experiment."""
    first = results[0]
    folds = f" in each of {len(first.folds)} folds, on average," if len(first.folds) > 1 else ""
    return Table(
        f"{title(first)}: trained on {first.n_train} documents{folds} and tested on "
        f"{first.n_test} [95% interval]",
        ["model", *(_HEADINGS[name] for name in first.scores)],
        [
            [r.model, *(f"{r.scores[name]:.3f} {_ends(r.intervals[name])}" for name in r.scores)]
            for r in results
        ],
    )


def confusion_table(result: Result, heading: str) -> Table:
    classes, counts = result.experiment.classes, confusion(result.answers).tolist()
    return Table(
        f"{heading}: {title(result)}, model {result.model}",
        ["true / predicted", *classes],
        [[name, *row] for name, row in zip(classes, counts, strict=True)],
    )


def title(result: Result) -> str:
    return ", ".join([result.experiment.task, result.experiment.split, *result.details.values()])


def _tables(results: Sequence[Result]) -> Iterator[Table]:
    yield scores_table(results)
    if any(result.versus_baseline for result in results):
        yield _paired_table(results)
    if len(results[0].folds) > 1:
        yield _folds_table(results)
    yield _classes_table(results)


def _paired_table(results: Sequence[Result]) -> Table:
    compared = {r.model: r.versus_baseline for r in results if r.versus_baseline}
    baseline = next(iter(compared.values()))["model"]

    def cells(test: dict[str, Any]) -> list[Cell]:
        lead = f"{test['difference']:+.3f} {_ends(test['interval'])}"
        return [lead, "<0.001" if test["p_value"] < 0.001 else test["p_value"]]

    return Table(
        f"{title(results[0])}: lead over {baseline}, the best baseline, in a paired test",
        ["model", "accuracy", "p", "macro-F1", "p"],
        [[name, *cells(v["accuracy"]), *cells(v["macro_f1"])] for name, v in compared.items()],
    )


def _folds_table(results: Sequence[Result]) -> Table:
    def pair(accuracy: float, macro_f1: float) -> str:
        return f"{accuracy:.3f} / {macro_f1:.3f}"

    rows: list[list[Cell]] = [
        [folds[0]["name"], folds[0]["n_test"], *(pair(f["accuracy"], f["macro_f1"]) for f in folds)]
        for folds in zip(*(result.folds for result in results), strict=True)
    ]
    spreads = [result.spread for result in results]
    rows += [
        [name, "", *(pair(s["accuracy"][name], s["macro_f1"][name]) for s in spreads)]
        for name in ("mean", "sd")
    ]
    return Table(
        f"{title(results[0])}: accuracy / macro-F1 by fold",
        ["fold", "tested", *(result.model for result in results)],
        rows,
    )


def _classes_table(results: Sequence[Result]) -> Table:
    by_model = [result.per_class for result in results]
    return Table(
        f"{title(results[0])}: F1 by class",
        ["class", "tested", *(result.model for result in results)],
        [
            [name, first["support"], *(scores[name]["f1"] for scores in by_model)]
            for name, first in by_model[0].items()
        ],
    )


def _ends(interval: Sequence[float]) -> str:
    return f"[{interval[0]:.3f}, {interval[1]:.3f}]"
