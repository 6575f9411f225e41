"""Age to the year: a probability for each year, read off as a median and an interval."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from corpus.ages import OLDEST
from corpus.errors import CorpusError

from ..features.batch import Array, Batch, View
from .base import TextClassifier
from .baselines import Majority, TopicOnly
from .estimator import Estimator, Labels, Marker, Texts
from .markers import markers
from .stack import Stack

if TYPE_CHECKING:
    from sklearn.utils import Tags

COVERAGE = 0.8

_CUTS = (0.2, 0.4, 0.6, 0.8, 0.9)  # the shares of authors who are not "older than" each target
_LOG_AGE_WEIGHT = 2


class YearStack(Stack):
    """`stack` with a class for each year, learned through log age and five "older than" targets.

    Every output may speak for every target, so the chances can follow gaps and peaks in the ages.
    """

    _shrinkage = 4.0

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        weights = {
            view: (columns, by_target[:, :1] * np.array([-1, 1]))
            for view, (columns, by_target) in self._ngram_weights().items()
        }
        median = self.classes_[:-1][: np.searchsorted(self.shares_.cumsum(), 0.5) + 1][-1]
        sides = np.array(["younger", "older"])
        return markers(
            Batch.of(X), sides, weights, top, lambda age: sides[int(float(age) > median)]
        )

    def _targets(self) -> Array:
        columns = np.column_stack([np.log1p(self.classes_), self._is_older()])
        centred = columns - self.shares_ @ columns
        scaled = centred / np.sqrt(self.shares_ @ centred**2)
        scaled[:, 0] *= _LOG_AGE_WEIGHT
        return np.asarray(scaled)

    def _by_class(self, outputs: Array) -> Array:
        return np.asarray(outputs @ self._targets().T)

    def _kinds(self, outputs: Array) -> list[Array]:
        pairs = (np.outer(output, target) for target in self._targets().T for output in outputs.T)
        return [self._by_class(outputs), *pairs]

    def _strata(self) -> Array:
        return np.asarray(self._is_older().sum(axis=1))

    def _is_older(self) -> Array:
        years = np.arange(len(self.classes_))
        cuts = np.searchsorted(self.shares_.cumsum(), _CUTS).clip(max=years[-2])
        return years[:, None] > np.unique(cuts)


class AgeRegressor(Estimator):
    """A regressor of Documents or strings, on top of a classifier of years."""

    classifier: type[TextClassifier]

    def __init__(
        self,
        task: str | None = "exact-age",
        seed: int = 0,
        encoder: str | None = None,
        calibrate: bool = True,
    ) -> None:
        super().__init__(task, seed, encoder, calibrate)

    def fit(self, X: Texts, y: Labels) -> Self:
        """`y` holds ages in years, as numbers or as text."""
        self.years_ = self.classifier(**self.get_params()).fit(X, _whole_years(y))
        return self

    def quantiles(self, X: Texts) -> Array:
        """For each text: the start of the 80% interval, the median age, and the interval's end."""
        self._require_fitted()
        chances = self.years_.predict_proba(X)
        # A year is in the interval if the middle of its chance is, which is right on average.
        middles, tail = chances.cumsum(axis=1) - chances / 2, (1 - COVERAGE) / 2
        median = (chances.cumsum(axis=1) < 0.5).sum(axis=1)
        low = np.minimum((middles < tail).sum(axis=1), median)
        high = np.maximum((middles <= 1 - tail).sum(axis=1) - 1, median)
        return np.asarray(self.years_.classes_[np.column_stack([low, median, high])], dtype=float)

    def predict(self, X: Texts) -> Array:
        return self.quantiles(X)[:, 1]

    def predict_interval(self, X: Texts) -> Array:
        """The lowest and highest age, both included, that hold the true one four times in five."""
        return self.quantiles(X)[:, ::2]

    def score(self, X: Texts, y: Labels) -> float:
        """R², as for any of scikit-learn's regressors."""
        truth = _whole_years(y)
        return float(1 - np.mean((self.predict(X) - truth) ** 2) / truth.var())

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        return self.years_.explain(X, top)

    def __sklearn_tags__(self) -> "Tags":
        from sklearn.utils import RegressorTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _views(self, batch: Batch) -> Sequence[View]:
        return self.classifier(**self.get_params())._views(batch)


class Median(AgeRegressor):
    """Always the median age in training."""

    classifier = Majority


class TopicMedian(AgeRegressor):
    """The median age in the document's topic, or overall if training lacked that topic."""

    classifier = TopicOnly


class StackRegressor(AgeRegressor):
    """`stack` for exact ages, with the same `penalty` and `emphasis`."""

    classifier = YearStack
    word_budget = Stack.word_budget

    def __init__(
        self,
        task: str | None = "exact-age",
        seed: int = 0,
        encoder: str | None = None,
        calibrate: bool = True,
        penalty: float | None = None,
        emphasis: float | None = None,
    ) -> None:
        super().__init__(task, seed, encoder, calibrate)
        self.penalty = penalty
        self.emphasis = emphasis

    @property
    def uses_encoder(self) -> bool:  # type: ignore[override]
        return self.years_.uses_encoder


def _whole_years(ages: Any) -> Array:
    way_out = f"Exact ages are numbers from 0 to {OLDEST}. For ranges, use the task age."
    try:
        years = np.asarray(ages, dtype=float)
    except ValueError as error:
        raise CorpusError(f"{way_out} ({error})") from None
    if not ((years >= 0) & (years <= OLDEST)).all():
        raise CorpusError(way_out)
    return years.astype(int)
