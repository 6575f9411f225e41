"""Intervals and paired tests. Authors are resampled, since one's answers are not independent."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from corpus.tasks import Kind

from . import metrics
from .answers import Answers, Floats
from .metrics import Scores

RESAMPLES = 2000
_AT_ONCE = 50  # resamples in memory


class Comparison:
    """Several models' answers on the same documents, scored on the same resamples."""

    def __init__(self, by_model: Mapping[str, Answers], kind: Kind, seed: int) -> None:
        self._seed, self._n_authors = seed, next(iter(by_model.values())).n_authors
        self._statistics = {name: metrics.statistics(a, kind) for name, a in by_model.items()}
        self.scores = {name: metrics.scores(a, kind) for name, a in by_model.items()}
        self._resampled = self._bootstrap()

    def intervals(self, model: str) -> dict[str, list[float]]:
        """The 95% percentile bootstrap interval of each score."""
        return {name: _interval(self._resampled[model][name]) for name in self.scores[model]}

    def differences(self, ours: str, theirs: str, names: Collection[str]) -> dict[str, Any]:
        """Our score less theirs, with an interval and a two-sided p-value, for each of `names`.

        The test is approximate randomisation: the models swap their answers author by author.
        For AUC they swap ranks.
        """
        by_chance, found = self._swapped(ours, theirs, names), {}
        for name in names:
            difference = self.scores[ours][name] - self.scores[theirs][name]
            as_large = np.abs(by_chance[name]) >= abs(difference) - 1e-12
            found[name] = {
                "difference": difference,
                "interval": _interval(self._resampled[ours][name] - self._resampled[theirs][name]),
                "p_value": float((as_large.sum() + 1) / (RESAMPLES + 1)),
            }
        return found

    def _bootstrap(self) -> dict[str, Scores]:
        n, rng = self._n_authors, np.random.default_rng(self._seed)
        parts: dict[str, list[Scores]] = {model: [] for model in self._statistics}
        for _ in range(RESAMPLES // _AT_ONCE):
            drawn = rng.integers(n, size=(_AT_ONCE, n)) + n * np.arange(_AT_ONCE)[:, None]
            times = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
            weights = times.astype(float, order="F")  # as SciPy multiplies them
            for model, statistics in self._statistics.items():
                parts[model] += [s.score(weights @ s.by_author) for s in statistics]
        return {model: _gather(some) for model, some in parts.items()}

    def _swapped(self, ours: str, theirs: str, names: Collection[str]) -> Scores:
        # A model without intervals lacks the last statistics, which are never compared.
        pairs = [
            (one.score, one.totals, other.totals, other.by_author - one.by_author)
            for one, other in zip(self._statistics[ours], self._statistics[theirs], strict=False)
            if one.score(one.totals).keys() & names
        ]
        rng, parts = np.random.default_rng(self._seed), []
        for _ in range(RESAMPLES // _AT_ONCE):
            swaps = (rng.random((_AT_ONCE, self._n_authors)) > 0.5).astype(float, order="F")
            for score, our_totals, their_totals, moved_by in pairs:
                moved = swaps @ moved_by
                first, second = score(our_totals + moved), score(their_totals - moved)
                parts.append({name: first[name] - second[name] for name in first})
        return _gather(parts)


def _gather(parts: Collection[Scores]) -> Scores:
    by_name = defaultdict(list)
    for part in parts:
        for name, values in part.items():
            by_name[name].append(values)
    return {name: np.concatenate(values) for name, values in by_name.items()}


def _interval(values: Floats) -> list[float]:
    return [float(end) for end in np.nanpercentile(values, [2.5, 97.5])]
