"""What all classifiers share: one rule for deciding, and probabilities at any length."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from corpus.errors import CorpusError

from ..features.batch import Array, Batch
from .calibration import Calibration, calibrate, calibrated, inner_folds
from .estimator import Estimator, Labels, Texts
from .logistic import log_softmax
from .recipes import approach_for

if TYPE_CHECKING:
    from sklearn.utils import Tags

_PREDICTED_AT_ONCE = 2000


class TextClassifier(Estimator):
    """A classifier of Documents or strings. A model supplies `_fit` and `_scores`.

    With `calibrate=False`, `fit` skips the inner folds that only `predict_proba` needs.
    """

    always_calibrated = False  # its probabilities cost nothing more

    def __init__(
        self,
        task: str | None = "age",
        seed: int = 0,
        encoder: str | None = None,
        calibrate: bool = True,
    ) -> None:
        super().__init__(task, seed, encoder, calibrate)

    @property
    def is_calibrated(self) -> bool:
        """Whether it gives probabilities, once fitted."""
        return self.calibrate or self.always_calibrated

    def fit(self, X: Texts, y: Labels) -> Self:
        approach_for(self.task)
        batch = Batch.of(X)
        self.classes_, codes = np.unique(np.asarray(list(y)), return_inverse=True)
        if codes.shape != (len(batch),):
            raise CorpusError(f"Got {len(batch)} texts and {codes.size} labels; give one each.")
        if len(self.classes_) < 2:
            raise CorpusError(f"Training needs two classes or more, got {self.classes_.tolist()}.")
        self._fit(batch, codes)
        self.calibration_ = self._calibration(batch, codes) if self.is_calibrated else None
        return self

    def scores(self, X: Texts) -> Array:
        """A column for each of `classes_`; `predict` takes the highest. Not probabilities."""
        self._require_fitted()
        batch = Batch.of(X)
        scores = np.empty((len(batch), len(self.classes_)))
        for start in range(0, len(batch), _PREDICTED_AT_ONCE):
            rows = np.arange(start, min(start + _PREDICTED_AT_ONCE, len(batch)))
            scores[rows] = self._scores(batch.take(rows))
        return scores

    def decision_function(self, X: Texts) -> Array:
        """`scores` in scikit-learn's shape: of two classes, the lead of the second."""
        scores = self.scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Texts) -> Array:
        return self.choose(self.scores(X))

    def predict_proba(self, X: Texts) -> Array:
        batch = Batch.of(X)
        return self.probabilities(self.scores(batch), batch)

    def score(self, X: Texts, y: Labels) -> float:
        """Accuracy."""
        return float(np.mean(self.predict(X) == np.asarray(y)))

    def choose(self, scores: Array) -> Array:
        """`predict`, for those who have the scores already."""
        return np.asarray(self.classes_[scores.argmax(axis=1)])

    def probabilities(self, scores: Array, X: Texts) -> Array:
        """`predict_proba`, for those who have the scores of `X` already."""
        if self.calibration_ is None:
            raise CorpusError("This model gives no probabilities: fit it with calibrate=True.")
        logits = calibrated(self.calibration_, scores[:, :, None], Batch.of(X).lengths())
        return np.asarray(np.exp(log_softmax(logits)))

    def __sklearn_tags__(self) -> "Tags":
        from sklearn.utils import ClassifierTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    def _fit(self, batch: Batch, codes: Array) -> None:
        """Learn from `codes`, the position of each document's label in `classes_`."""
        raise NotImplementedError

    def _scores(self, batch: Batch) -> Array:
        raise NotImplementedError

    def _calibration(self, batch: Batch, codes: Array) -> Calibration:
        """Map scores to probabilities, judging by authors that the scoring model has not seen."""
        self.prepare(batch)
        held_out = []
        for train, test in inner_folds(codes, batch.groups(), self.seed):
            model = self.clone().set_params(calibrate=False).fit(batch.take(train), codes[train])
            held_out.append((test, model._as_evidence))
        return calibrate(batch, codes, held_out)

    def _as_evidence(self, batch: Batch) -> Array:
        return self.scores(batch)[:, :, None]


def weights_by_class(linear_model: Any) -> tuple[Array, Array]:
    """A fitted model's weights and intercepts with a column for each class, even of two."""
    coef, intercept = linear_model.coef_.T.astype(np.float32), linear_model.intercept_
    if len(intercept) == 1:
        return np.hstack([-coef, coef]), np.hstack([-intercept, intercept])
    return coef, intercept
