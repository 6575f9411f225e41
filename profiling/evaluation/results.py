"""One model's result in one experiment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, stdev
from typing import Any

import numpy as np

from . import metrics
from .answers import Answers
from .experiment import Experiment
from .resampling import Comparison

TEXTLESS = ("majority", "median", "topic-only")
BASELINES = (*TEXTLESS, "habits", "ngram-svm")
# The scores that are tested against a baseline, each with the sign of an improvement.
COMPARED = {"accuracy": 1, "macro_f1": 1, "auc": 1, "mae": -1, "pearson": 1}

_FOR_AN_INTERVAL = 5  # authors of a group; resampling fewer often claims certainty


@dataclass(frozen=True, kw_only=True)
class Part:
    """A model's scores on one group of test documents, or at one point of a curve."""

    value: str | int
    n_test: int
    scores: dict[str, float]
    intervals: dict[str, list[float]]

    def as_json(self, name: str) -> dict[str, Any]:
        sizes = {name: self.value, "value": self.value, "n_test": self.n_test}
        return sizes | self.scores | {"intervals": self.intervals}


@dataclass(frozen=True, kw_only=True)
class Result:
    """Scores over the answers of all folds; `folds` has each fold's own."""

    model: str
    is_baseline: bool
    scores: dict[str, float]
    intervals: dict[str, list[float]]
    folds: list[dict[str, Any]]
    versus_baseline: dict[str, Any] | None
    experiment: Experiment = field(repr=False)
    answers: Answers = field(repr=False)
    details: Mapping[str, str] = field(default_factory=dict)  # tell apart results of one split
    by: Mapping[str, list[Part]] = field(default_factory=dict)  # for each field
    curves: Mapping[str, list[Part]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return ", ".join([self.experiment.task.name, self.experiment.split, *self.details.values()])

    @property
    def n_train(self) -> int:
        """Documents in a fold's training side, on average."""
        return round(fmean(fold["n_train"] for fold in self.folds))

    @property
    def n_train_authors(self) -> int:
        return round(fmean(fold["n_train_authors"] for fold in self.folds))

    @property
    def n_test(self) -> int:
        return self.answers.n_documents

    @property
    def spread(self) -> dict[str, dict[str, float]]:
        """How each score varies over the folds, if there are several."""
        by_fold = {name: [f[name] for f in self.folds if name in f] for name in self.scores}
        return {
            name: {"mean": fmean(some), "sd": stdev(some), "min": min(some), "max": max(some)}
            for name, some in by_fold.items()
            if len(some) > 1
        }

    @property
    def per_class(self) -> dict[str, dict[str, float]]:
        classes = self.experiment.classes
        return metrics.per_class(self.answers, classes) if classes else {}

    @property
    def test_majority(self) -> dict[str, Any] | None:
        """What always answering the test set's commonest class scores, if training has another."""
        experiment, truth = self.experiment, self.answers.truth
        if experiment.is_numeric:
            return None
        counts, labels = np.bincount(truth, minlength=len(experiment.classes)), experiment.labels
        taught = (np.bincount(labels[fold.train]).argmax() for fold in experiment.folds)
        if all(counts[code] == counts.max() for code in taught):
            return None
        always = np.full(len(truth), counts.argmax())
        answers = replace(self.answers, predicted=always)
        scores = metrics.scores(answers, experiment.task.kind)
        scores.pop("auc", None)
        return {"class": experiment.classes[counts.argmax()], **scores}

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "task": self.experiment.task.name,
            "split": self.experiment.split,
            **self.details,
            "model": self.model,
            "n_train": self.n_train,
            "n_test": self.n_test,
            "n_train_authors": self.n_train_authors,
            "n_test_authors": self.answers.n_authors,
            **self.scores,
            "intervals": self.intervals,
            "versus_baseline": self.versus_baseline,
            "spread": self.spread,
        }
        if classes := self.experiment.classes:
            found |= {
                "test_majority": self.test_majority,
                "classes": list(classes),
                "per_class": self.per_class,
                "confusion": metrics.confusion(self.answers).tolist(),
            }
        for key, by_name in (("by", self.by), ("curves", self.curves)):
            if by_name:
                found[key] = {n: [part.as_json(n) for part in some] for n, some in by_name.items()}
        return found | {"folds": self.folds}


def summarise(
    experiment: Experiment,
    by_model: Mapping[str, Answers],
    baselines: Collection[str] = BASELINES,
    **details: str,
) -> list[Result]:
    """Score each model, and test each score against the baseline that is best at it."""
    comparison = Comparison(by_model, experiment.task.kind, experiment.seed)
    return [
        Result(
            model=name,
            is_baseline=name in baselines,
            scores=comparison.scores[name],
            intervals=comparison.intervals(name),
            folds=_by_fold(experiment, answers),
            versus_baseline=_versus_baseline(comparison, name, baselines),
            experiment=experiment,
            answers=answers,
            details=details,
        )
        for name, answers in by_model.items()
    ]


def parts(
    experiment: Experiment, by_model: Mapping[str, Answers], value: str | int, rows: Collection[int]
) -> dict[str, Part]:
    """Each model's scores on the test documents among `rows`."""
    some = {name: answers.about(rows) for name, answers in by_model.items()}
    comparison = Comparison(some, experiment.task.kind, experiment.seed)
    return {
        name: Part(
            value=value,
            n_test=answers.n_documents,
            scores=comparison.scores[name],
            intervals=comparison.intervals(name) if answers.n_authors >= _FOR_AN_INTERVAL else {},
        )
        for name, answers in some.items()
    }


def by_experiment(results: Sequence[Result]) -> list[list[Result]]:
    """The results that stand side by side in one table."""
    groups: dict[Experiment, list[Result]] = {}
    for result in results:
        groups.setdefault(result.experiment, []).append(result)
    return list(groups.values())


def _versus_baseline(
    comparison: Comparison, model: str, baselines: Collection[str]
) -> dict[str, Any] | None:
    """None without a baseline to compare with, and for a baseline that is best at everything."""
    scores = comparison.scores
    baselines = [name for name in scores if name in baselines]

    def best(score: str, among: Collection[str]) -> str:
        return max(among, key=lambda name: COMPARED[score] * scores[name][score])

    compared = [score for score in COMPARED if score in scores[model]]
    if not baselines or all(best(score, baselines) == model for score in compared):
        return None
    rivals = {score: best(score, [n for n in baselines if n != model]) for score in compared}
    found: dict[str, Any] = {}
    for rival in set(rivals.values()):
        names = [score for score in compared if rivals[score] == rival]
        found |= comparison.differences(model, rival, names)
    by_score = {score: {"model": rivals[score]} | found[score] for score in compared}
    return {"model": rivals.get("macro_f1") or rivals["mae"]} | by_score


def _by_fold(experiment: Experiment, answers: Answers) -> list[dict[str, Any]]:
    return [
        {
            "name": fold.name,
            "n_train": len(fold.train),
            "n_train_authors": len(np.unique(experiment.authors[fold.train])),
            "n_test": len(fold.test),
        }
        | metrics.scores(answers[answers.fold == number], experiment.task.kind)
        for number, fold in enumerate(experiment.folds)
    ]
