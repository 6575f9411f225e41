"""Scores, each as a function of totals that add up over authors.

A resample of authors is then a weighted sum. AUC and Pearson's r compare answers with each other,
and two folds' models answer on different scales, so they are the mean of each fold's own.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from corpus.tasks import Kind

from .answers import Answers, Floats, Indexes

Scores = dict[str, Floats]  # a value for each row of totals

_NO_VARIANCE = 1e-9


class Statistic(NamedTuple):
    """Two models' statistics on the same documents have the same columns."""

    by_author: Any  # a sparse row of totals for each author
    score: Callable[[Floats], Scores]  # of several rows of summed totals

    @property
    def totals(self) -> Floats:
        return np.asarray(self.by_author.sum(axis=0)).reshape(1, -1)


def scores(answers: Answers, kind: Kind = Kind.CLASSES) -> dict[str, float]:
    """Every score that these answers define: AUC, for one, needs both classes in some fold."""
    found: dict[str, float] = {}
    for statistic in statistics(answers, kind):
        found |= {name: float(row[0]) for name, row in statistic.score(statistic.totals).items()}
    return {name: value for name, value in found.items() if not np.isnan(value)}


def statistics(answers: Answers, kind: Kind) -> list[Statistic]:
    if kind is Kind.NUMBER:
        errors = _average(answers, "mae", np.abs(answers.predicted - answers.truth))
        return [errors, _moments(answers), *_coverage(answers)]
    k = answers.n_classes
    cells = _by_author(answers, answers.truth * k + answers.predicted, k * k)
    confusions = Statistic(cells, partial(_class_scores, k, kind is Kind.ORDERED and k > 2))
    return [confusions, _ranks(answers)] if k == 2 else [confusions]


def confusion(answers: Answers) -> Indexes:
    """Counts by true class (rows) and predicted class (columns)."""
    k = answers.n_classes
    return np.bincount(answers.truth * k + answers.predicted, minlength=k * k).reshape(k, k)


def per_class(answers: Answers, classes: Sequence[str]) -> dict[str, dict[str, float]]:
    """Precision, recall, F1 and support of each class."""
    counts = confusion(answers)
    right, true, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    precision, recall, f1 = _ratio(right, called), _ratio(right, true), _f1(counts)
    return {
        name: {
            "precision": float(precision[i]),
            "recall": float(recall[i]),
            "f1": float(f1[i]),
            "support": int(true[i]),
        }
        for i, name in enumerate(classes)
    }


def _class_scores(k: int, ordered: bool, totals: Floats) -> Scores:
    """As in scikit-learn, a class that is neither true nor predicted does not count."""
    counts = totals.reshape(-1, k, k)
    true, called, f1 = counts.sum(axis=2), counts.sum(axis=1), _f1(counts)
    total = true.sum(axis=1)
    found = {
        "accuracy": np.trace(counts, axis1=1, axis2=2) / total,
        "macro_f1": f1.sum(axis=1) / (true + called > 0).sum(axis=1),
        "weighted_f1": (f1 * true).sum(axis=1) / total,
    }
    if ordered:
        near = np.triu(np.tril(counts, 1), -1)
        found["within_one_accuracy"] = near.sum(axis=(1, 2)) / total
    return found


def _f1(counts: Any) -> Floats:
    right = np.diagonal(counts, axis1=-2, axis2=-1)
    return _ratio(2 * right, counts.sum(axis=-1) + counts.sum(axis=-2))


def _ranks(answers: Answers) -> Statistic:
    """Each class's count at each rank, fold after fold. Tied answers share their middle rank."""
    margins, n = answers.scores[:, 1] - answers.scores[:, 0], len(answers)
    ranks, starts = np.empty(n, np.intp), [0]
    for fold in np.unique(answers.fold):
        rows = answers.fold == fold
        _, level, tied = np.unique(margins[rows], return_inverse=True, return_counts=True)
        ranks[rows] = starts[-1] + (tied.cumsum() - tied // 2 - 1)[level]
        starts.append(starts[-1] + len(level))

    def score(totals: Floats) -> Scores:
        by_fold = [_auc(totals[:, a:b], totals[:, n + a : n + b]) for a, b in pairwise(starts)]
        return {"auc": _mean_of_defined(np.transpose(by_fold))}

    return Statistic(_by_author(answers, answers.truth * n + ranks, 2 * n), score)


def _auc(negatives: Floats, positives: Floats) -> Floats:
    """From each class's counts at each rank, lowest first. A tie is half right."""
    beaten = np.einsum("ij,ij->i", positives, negatives.cumsum(axis=1) - negatives / 2)
    pairs = positives.sum(axis=1) * negatives.sum(axis=1)
    return np.where(pairs > 0, _ratio(beaten, pairs), np.nan)


def _coverage(answers: Answers) -> list[Statistic]:
    if not answers.scores.size:
        return []
    low, _, high = answers.scores.T
    inside = (low <= answers.truth) & (answers.truth <= high)
    return [_average(answers, "coverage", inside), _average(answers, "width", high - low)]


def _average(answers: Answers, name: str, values: Any) -> Statistic:
    sums = _by_author(answers, np.array([[0], [1]]), 2, np.array([values, np.ones(len(answers))]))
    return Statistic(sums, lambda totals: {name: totals[:, 0] / totals[:, 1]})


def _moments(answers: Answers) -> Statistic:
    """The sums behind Pearson's r, in each fold. A model that always says the same scores 0."""
    x, y = answers.truth, answers.predicted
    folds, fold = np.unique(answers.fold, return_inverse=True)
    values = np.array([np.ones(len(x)), x, y, x * x, y * y, x * y])
    cells = np.arange(len(values))[:, None] * len(folds) + fold

    def score(totals: Floats) -> Scores:
        count, *sums = totals.reshape(len(totals), len(values), -1).swapaxes(0, 1)
        x, y, xx, yy, xy = (_ratio(total, count) for total in sums)
        true, said = xx - x * x, yy - y * y
        r = _ratio((xy - x * y) * (said > _NO_VARIANCE), np.sqrt(np.abs(true * said)))
        return {"pearson": _mean_of_defined(np.where(true > _NO_VARIANCE, r, np.nan))}

    return Statistic(_by_author(answers, cells, len(values) * len(folds), values), score)


def _by_author(answers: Answers, cells: Indexes, n_cells: int, values: Any = 1.0) -> Any:
    """The sum of each author's `values` in each cell."""
    authors, rows = np.unique(answers.author, return_inverse=True)
    values, rows, cells = (array.ravel() for array in np.broadcast_arrays(values, rows, cells))
    return sparse.csc_array((values, (rows, cells)), shape=(len(authors), n_cells))


def _mean_of_defined(by_fold: Floats) -> Floats:
    defined = (~np.isnan(by_fold)).sum(axis=1)
    return np.where(defined > 0, _ratio(np.nansum(by_fold, axis=1), defined), np.nan)


def _ratio(part: Any, whole: Any) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, 1))
