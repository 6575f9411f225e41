"""Scores, their intervals, and paired tests.

Authors are what is resampled, since one author's answers are not independent. Every score is
a function of counts that add up over authors, so a resample is a weighted sum of those counts.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .answers import Answers, Floats, Indexes

RESAMPLES = 2000
_AT_ONCE = 50  # resamples in memory
_COMPARED = ("accuracy", "macro_f1")


def confusion(answers: Answers) -> Indexes:
    """Counts by true class (rows) and predicted class (columns)."""
    k = answers.n_classes
    return np.bincount(answers.truth * k + answers.predicted, minlength=k * k).reshape(k, k)


def scores(answers: Answers, *, ordered: bool = False) -> dict[str, float]:
    """Accuracy and F1; within-one-class accuracy if classes are `ordered`; AUC if they are two."""
    everyone = np.ones((1, _n_authors(answers)))
    return {name: float(value[0]) for name, value in _scorer(answers, ordered)(everyone).items()}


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


def intervals(answers: Answers, *, ordered: bool = False, seed: int = 0) -> dict[str, list[float]]:
    """The 95% percentile bootstrap interval of each score."""
    return {name: _interval(values) for name, values in _bootstrap(answers, ordered, seed).items()}


def compare(ours: Answers, theirs: Answers, *, seed: int = 0) -> dict[str, dict[str, Any]]:
    """How far `ours` is ahead on the same documents, with an interval and a two-sided p-value.

    The test is approximate randomisation: the two models swap their answers author by author.
    """
    k = ours.n_classes
    counts = confusion(ours), confusion(theirs)
    moved_by = _confusions(theirs) - _confusions(ours)

    def lead(swaps: Floats) -> dict[str, Floats]:
        moved = (swaps @ moved_by).reshape(-1, k, k)
        first, second = _from_counts(counts[0] + moved), _from_counts(counts[1] - moved)
        return {name: first[name] - second[name] for name in _COMPARED}

    n, rng = _n_authors(ours), np.random.default_rng(seed)
    observed = lead(np.zeros((1, n)))
    by_chance = _gather(lead(rng.random((_AT_ONCE, n)).round()) for _ in _batches())
    # One seed gives both models the same resamples.
    first, second = _bootstrap(ours, False, seed), _bootstrap(theirs, False, seed)
    return {
        name: {
            "difference": float(observed[name][0]),
            "interval": _interval(first[name] - second[name]),
            "p_value": _p_value(observed[name], by_chance[name]),
        }
        for name in _COMPARED
    }


def _bootstrap(answers: Answers, ordered: bool, seed: int) -> dict[str, Floats]:
    score, n, rng = _scorer(answers, ordered), _n_authors(answers), np.random.default_rng(seed)

    def times_drawn() -> Floats:
        drawn = rng.integers(n, size=(_AT_ONCE, n)) + n * np.arange(_AT_ONCE)[:, None]
        return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)

    return _gather(score(times_drawn()) for _ in _batches())


def _scorer(answers: Answers, ordered: bool) -> Callable[[Floats], dict[str, Floats]]:
    """A function from weights on the authors, a row per resample, to scores."""
    k, confusions = answers.n_classes, _confusions(answers)
    ranks = _ranks(answers) if k == 2 and len(set(answers.truth)) == 2 else None

    def score(weights: Floats) -> dict[str, Floats]:
        found = _from_counts((weights @ confusions).reshape(-1, k, k), ordered)
        if ranks is not None:
            found["auc"] = _auc((weights @ ranks).reshape(len(weights), -1, 2))
        return found

    return score


def _from_counts(counts: Any, ordered: bool = False) -> dict[str, Floats]:
    """Scores of a stack of confusion matrices. As in scikit-learn, absent classes do not count."""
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


def _auc(counts: Floats) -> Floats:
    """From each class's counts at each score, lowest score first. A tie is half right."""
    negatives, positives = counts[..., 0], counts[..., 1]
    beaten = (positives * (negatives.cumsum(axis=1) - negatives / 2)).sum(axis=1)
    pairs = positives.sum(axis=1) * negatives.sum(axis=1)
    return np.where(pairs > 0, _ratio(beaten, pairs), np.nan)


def _confusions(answers: Answers) -> Any:
    k = answers.n_classes
    return _by_author(answers, answers.truth * k + answers.predicted, k * k)


def _ranks(answers: Answers) -> Any:
    levels, rank = np.unique(answers.scores[:, 1] - answers.scores[:, 0], return_inverse=True)
    return _by_author(answers, rank * 2 + answers.truth, len(levels) * 2)


def _by_author(answers: Answers, cells: Indexes, n_cells: int) -> Any:
    """How many of each author's answers fall in each cell."""
    authors, rows = np.unique(answers.author, return_inverse=True)
    return sparse.csc_array((np.ones(len(rows)), (rows, cells)), shape=(len(authors), n_cells))


def _n_authors(answers: Answers) -> int:
    return len(np.unique(answers.author))


def _batches() -> range:
    return range(RESAMPLES // _AT_ONCE)


def _gather(batches: Iterator[dict[str, Floats]]) -> dict[str, Floats]:
    parts = list(batches)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _ratio(part: Any, whole: Any) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, 1))


def _interval(values: Floats) -> list[float]:
    return [float(end) for end in np.nanpercentile(values, [2.5, 97.5])]


def _p_value(observed: Floats, by_chance: Floats) -> float:
    as_large = np.abs(by_chance) >= np.abs(observed) - 1e-12
    return float((as_large.sum() + 1) / (len(by_chance) + 1))
