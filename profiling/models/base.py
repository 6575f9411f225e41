"""What all models share: the scikit-learn interface, shared counting and calibration."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from corpus.errors import CorpusError
from corpus.selection import Document

from ..features.batch import Array, Batch, View
from .calibration import fit_calibration, inner_folds

Texts: TypeAlias = Iterable[Document | str]

_PREDICTED_AT_ONCE = 2000


class Marker(NamedTuple):
    """A feature that speaks for a class."""

    view: str
    feature: str
    weight: float


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier of Documents or strings. A model supplies `_fit` and `_scores`.

    With `calibrate=False`, `fit` skips the inner folds that only `predict_proba` needs.
    Whatever `fit` learns is kept in plain values and arrays, so it can be saved without pickle.
    """

    def __init__(
        self, task: str = "age", seed: int = 0, encoder: str | None = None, calibrate: bool = True
    ) -> None:
        self.task = task
        self.seed = seed
        self.encoder = encoder
        self.calibrate = calibrate

    def prepare(self, X: Texts) -> Batch:
        """Compute features once. Give `fit` and `predict` the result's `take(rows)`."""
        batch = Batch.of(X)
        for view in self._views(batch):
            batch.features(view)
        return batch

    def fit(self, X: Texts, y: Sequence[object] | Array) -> Self:
        batch = Batch.of(X)
        self.classes_, codes = np.unique(np.asarray(y), return_inverse=True)
        if len(codes) != len(batch):
            raise CorpusError(f"Got {len(batch)} texts and {len(codes)} labels; give one each.")
        if len(self.classes_) < 2:
            raise CorpusError(f"Training needs two classes or more, got {self.classes_.tolist()}.")
        self._fit(batch, codes)
        self.calibration_ = self._calibration(batch, codes) if self.calibrate else None
        return self

    def scores(self, X: Texts) -> Array:
        """A column for each of `classes_`; `predict` takes the highest. Not probabilities."""
        check_is_fitted(self)
        batch = Batch.of(X)
        scores = np.empty((len(batch), len(self.classes_)))
        for start in range(0, len(batch), _PREDICTED_AT_ONCE):
            rows = np.arange(start, min(start + _PREDICTED_AT_ONCE, len(batch)))
            scores[rows] = self._scores(batch.take(rows))
        return scores

    def predict(self, X: Texts) -> Array:
        return self.choose(self.scores(X))

    def predict_proba(self, X: Texts) -> Array:
        return self.probabilities(self.scores(X))

    def choose(self, scores: Array) -> Array:
        """`predict`, for those who have the scores already."""
        return np.asarray(self.classes_[scores.argmax(axis=1)])

    def probabilities(self, scores: Array) -> Array:
        """`predict_proba`, for those who have the scores already."""
        if self.calibration_ is None:
            raise CorpusError("This model gives no probabilities: fit it with calibrate=True.")
        slope, offsets = self.calibration_
        return np.asarray(softmax(slope * scores + offsets, axis=1))

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        """The features that mark each class, strongest first; empty if the model has none.

        A model keeps no text, so `X`, its training data, is needed to spell them out.
        """
        return {}

    def _views(self, batch: Batch) -> Sequence[View]:
        return ()

    def _fit(self, batch: Batch, codes: Array) -> None:
        """Learn from `codes`, the position of each document's label in `classes_`."""
        raise NotImplementedError

    def _scores(self, batch: Batch) -> Array:
        raise NotImplementedError

    def _calibration(self, batch: Batch, codes: Array) -> tuple[float, Array]:
        """Map scores to probabilities, judging by authors that the scoring model has not seen."""
        scores = np.zeros((len(batch), len(self.classes_)))
        for train, test in inner_folds(codes, batch.groups(), self.seed):
            model = clone(self).set_params(calibrate=False).fit(batch.take(train), codes[train])
            scores[test] = model.scores(batch.take(test))
        return fit_calibration(scores, codes)


def weights_by_class(linear_model: BaseEstimator) -> tuple[Array, Array]:
    """A fitted model's weights and intercepts with a column for each class, even of two."""
    coef, intercept = linear_model.coef_.T.astype(np.float32), linear_model.intercept_
    if len(intercept) == 1:
        return np.hstack([-coef, coef]), np.hstack([-intercept, intercept])
    return coef, intercept
