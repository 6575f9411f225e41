"""One model's result in one experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any

import numpy as np

from . import metrics
from .answers import Answers
from .experiment import Experiment

BASELINES = ("majority", "topic-only", "habits", "ngram-svm")


@dataclass(frozen=True, kw_only=True)
class Result:
    """Scores over the answers of all folds together; `folds` has each fold's own."""

    model: str
    scores: dict[str, float]
    intervals: dict[str, list[float]]
    folds: list[dict[str, Any]]
    versus_baseline: dict[str, Any] | None
    experiment: Experiment = field(repr=False)
    answers: Answers = field(repr=False)
    details: Mapping[str, str] = field(default_factory=dict)  # tell apart results of one split

    @property
    def n_train(self) -> int:
        """Documents in a fold's training side, on average."""
        return round(fmean(fold["n_train"] for fold in self.folds))

    @property
    def n_test(self) -> int:
        """Documents tested, however many times each."""
        return len(np.unique(self.answers.document))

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
        return metrics.per_class(self.answers, self.experiment.classes)

    def as_json(self) -> dict[str, Any]:
        return {
            "task": self.experiment.task,
            "split": self.experiment.split,
            **self.details,
            "model": self.model,
            "n_train": self.n_train,
            "n_test": self.n_test,
            **self.scores,
            "intervals": self.intervals,
            "versus_baseline": self.versus_baseline,
            "spread": self.spread,
            "classes": list(self.experiment.classes),
            "per_class": self.per_class,
            "confusion": metrics.confusion(self.answers).tolist(),
            "folds": self.folds,
        }


def summarise(
    experiment: Experiment, by_model: Mapping[str, Answers], **details: str
) -> list[Result]:
    """Score each model, and test it against the baseline with the best macro-F1."""
    ordered = experiment.task == "age" and len(experiment.classes) > 2
    scores = {name: metrics.scores(answers, ordered=ordered) for name, answers in by_model.items()}
    baselines = [name for name in by_model if name in BASELINES]
    best = max(baselines, key=lambda name: scores[name]["macro_f1"], default=None)

    def versus(name: str) -> dict[str, Any] | None:
        if best is None or name == best:
            return None
        return {"model": best} | metrics.compare(
            by_model[name], by_model[best], seed=experiment.seed
        )

    return [
        Result(
            model=name,
            scores=scores[name],
            intervals=metrics.intervals(answers, ordered=ordered, seed=experiment.seed),
            folds=_by_fold(experiment, answers, ordered),
            versus_baseline=versus(name),
            experiment=experiment,
            answers=answers,
            details=details,
        )
        for name, answers in by_model.items()
    ]


def by_experiment(results: Sequence[Result]) -> list[list[Result]]:
    """The results that stand side by side in one table."""
    groups: dict[tuple[str, ...], list[Result]] = {}
    for result in results:
        groups.setdefault((result.experiment.split, *result.details.values()), []).append(result)
    return list(groups.values())


def _by_fold(experiment: Experiment, answers: Answers, ordered: bool) -> list[dict[str, Any]]:
    parts = (answers[answers.fold == number] for number in range(len(experiment.folds)))
    return [
        {"name": fold.name, "n_train": len(fold.train), "n_test": len(part)}
        | metrics.scores(part, ordered=ordered)
        for fold, part in zip(experiment.folds, parts, strict=True)
    ]
