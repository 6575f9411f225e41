"""The tables that show an evaluation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from corpus.output.tables import Cell, Table

from .balancing import Stratum, classes_of
from .design import AUTHORS, WORDS
from .metrics import confusion
from .results import COMPARED, TEXTLESS, Part, Result, by_experiment

HEADINGS = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "weighted_f1": "weighted F1",
    "within_one_accuracy": "within one class",
    "auc": "AUC",
    "mae": "mean error",
    "pearson": "Pearson's r",
    "coverage": "80% interval's coverage",
    "width": "its width",
}
CURVE_AXES = {AUTHORS: "training authors", WORDS: "words of each test text"}

_MINOR = ("weighted_f1", "within_one_accuracy", "width")


def main_tables(results: Sequence[Result], strata: Sequence[Stratum]) -> Iterator[Table]:
    """The scores, our models against the baselines, and whatever else was asked for."""
    groups = by_experiment(results)
    yield from map(scores_table, groups)
    if compared := [r for r in results if r.versus_baseline and not r.is_baseline]:
        yield _paired_table(compared, "difference from the best baseline")
    for group in groups:
        for score in part_scores(group[0]):
            for field in group[0].by:
                yield _parts_table(group, [r.by[field] for r in group], field, score)
            for curve in group[0].curves:
                yield _parts_table(
                    group, [r.curves[curve] for r in group], CURVE_AXES[curve], score
                )
    if strata:
        yield _balance_table(strata)


def detailed_tables(results: Sequence[Result]) -> Iterator[Table]:
    for group in by_experiment(results):
        yield _minor_scores_table(group)
        if len(group[0].folds) > 1:
            yield _folds_table(group)
        if group[0].per_class:
            yield _classes_table(group)
    if baselines := [r for r in results if r.versus_baseline and r.is_baseline]:
        yield _paired_table(baselines, "baselines against each other")


def part_scores(result: Result) -> Sequence[str]:
    """The scores shown for groups and curves. Where one class is sought, accuracy says little."""
    if result.experiment.is_numeric:
        return "mae", "coverage"
    return ["macro_f1" if result.experiment.task.scored_class else "accuracy"]


def scores_table(results: Sequence[Result]) -> Table:
    """The main scores of models that shared an experiment."""
    first = results[0]
    names = [n for n in HEADINGS if n not in _MINOR and any(n in r.scores for r in results)]
    by_fold = next((name for name in ("macro_f1", "mae") if name in first.spread), None)

    def cells(result: Result) -> Iterator[Cell]:
        yield from (_score(result, name) for name in names)
        if by_fold:
            spread = result.spread[by_fold]
            yield f"{spread['mean']:.3f} ({spread['min']:.3f} to {spread['max']:.3f})"

    by_model = _merged((result.model, list(cells(result))) for result in results)
    header = ["model", *(HEADINGS[name] for name in names)]
    header += [f"{HEADINGS[by_fold]} of folds: mean (range)"] if by_fold else []
    rows: list[list[Cell]] = [[model, *own] for model, own in by_model.items()]
    if always := first.test_majority:
        rows.append([f"always {always['class']}", *map(always.get, names), *[None] * bool(by_fold)])
    return Table(f"{first.title}: {_sizes(first)} [95% interval]", header, rows)


def confusion_table(result: Result, heading: str) -> Table:
    classes, counts = result.experiment.classes, confusion(result.answers).tolist()
    return Table(
        f"{heading}: {result.title}, model {result.model}",
        ["true / predicted", *classes],
        [[name, *row] for name, row in zip(classes, counts, strict=True)],
    )


def _sizes(result: Result) -> str:
    def counted(documents: int, authors: int) -> str:
        if documents != authors:
            return f"{authors:,} authors ({documents:,} texts)"
        return f"{documents:,} {result.experiment.task.unit}s"

    trained = counted(result.n_train, result.n_train_authors)
    folds = f", on average, in each of {len(result.folds)} folds," if len(result.folds) > 1 else ""
    tested = counted(result.n_test, result.answers.n_authors)
    return f"trained on {trained}{folds} and tested on {tested}"


def _minor_scores_table(results: Sequence[Result]) -> Table:
    names = [name for name in _MINOR if any(name in result.scores for result in results)]
    return Table(
        f"{results[0].title}: further scores [95% interval]",
        ["model", *(HEADINGS[name] for name in names)],
        [[result.model, *(_score(result, name) for name in names)] for result in results],
    )


def _paired_table(results: Sequence[Result], subject: str) -> Table:
    def cells(test: Mapping[str, Any]) -> list[Cell]:
        difference = f"{test['difference']:+z.3f} {_ends(test['interval'])}"
        return [test["model"], difference, "<0.001" if test["p_value"] < 0.001 else test["p_value"]]

    return Table(
        f"{results[0].experiment.task.name}: {subject}, in paired tests [95% interval]",
        ["split", "model", "score", "baseline", "difference", "p"],
        [
            [result.experiment.split, result.model, HEADINGS[score], *cells(test)]
            for result in results
            for score in COMPARED
            if (test := (result.versus_baseline or {}).get(score))
        ],
    )


def _parts_table(
    results: Sequence[Result], by_model: Sequence[Sequence[Part]], name: str, score: str
) -> Table:
    columns = _merged(
        (result.model, [_score(part, score) for part in parts])
        for result, parts in zip(results, by_model, strict=True)
    )
    rows = zip(by_model[0], *columns.values(), strict=True)
    return Table(
        f"{results[0].title}: {HEADINGS[score]} by {name} [95% interval]",
        [name, "tested", *columns],
        [[part.value, part.n_test, *cells] for part, *cells in rows],
    )


def _merged(by_model: Iterable[tuple[str, Sequence[Cell]]]) -> dict[str, tuple[Cell, ...]]:
    """Each model's cells. Baselines that read no text often score alike, and then share theirs."""
    alike: dict[tuple[str, tuple[Cell, ...]], list[str]] = {}
    for model, cells in by_model:
        alike.setdefault(("" if model in TEXTLESS else model, tuple(cells)), []).append(model)
    return {", ".join(models): cells for (_, cells), models in alike.items()}


def _balance_table(strata: Sequence[Stratum]) -> Table:
    classes = classes_of(strata)
    return Table(
        "Balance: documents of each class in each group, and how many of each were kept",
        ["group", *classes, "kept"],
        [[s.name, *map(s.before.get, classes), s.kept] for s in strata],
    )


def _folds_table(results: Sequence[Result]) -> Table:
    names = [name for name in COMPARED if name in results[0].spread][:2]

    def joined(values: Sequence[float | None]) -> str:
        return " / ".join("-" if value is None else f"{value:z.3f}" for value in values)

    rows: list[list[Cell]] = [
        [folds[0]["name"], folds[0]["n_test"], *(joined([*map(f.get, names)]) for f in folds)]
        for folds in zip(*(result.folds for result in results), strict=True)
    ]
    rows += [
        [measure, "", *(joined([r.spread[name][measure] for name in names]) for r in results)]
        for measure in ("mean", "sd")
    ]
    return Table(
        f"{results[0].title}: {' / '.join(HEADINGS[name] for name in names)} by fold",
        ["fold", "tested", *(result.model for result in results)],
        rows,
    )


def _classes_table(results: Sequence[Result]) -> Table:
    by_model = [result.per_class for result in results]
    return Table(
        f"{results[0].title}: F1 by class",
        ["class", "tested", *(result.model for result in results)],
        [
            [name, first["support"], *(scores[name]["f1"] for scores in by_model)]
            for name, first in by_model[0].items()
        ],
    )


def _score(scored: Result | Part, name: str) -> Cell:
    if name not in scored.intervals:
        return scored.scores.get(name)
    return f"{scored.scores[name]:z.3f} {_ends(scored.intervals[name])}"


def _ends(interval: Sequence[float]) -> str:
    return f"[{interval[0]:z.3f}, {interval[1]:z.3f}]"
