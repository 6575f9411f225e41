"""Ridge models on several views of the text, combined by logistic regression."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from ..features.batch import Array, Batch, View
from ..features.ngrams import CHARACTERS, SHAPES, WORDS
from ..features.weighting import fit_weighting, gram, weigh
from .base import TextClassifier

_VIEWS = (WORDS, CHARACTERS, SHAPES)


class Stack(TextClassifier):
    def _views(self, batch: Batch) -> Sequence[View]:
        return _VIEWS

    def _fit(self, batch: Batch, codes: Array) -> None:
        targets = np.eye(len(self.classes_))[codes]
        targets -= targets.mean(axis=0)
        self.weightings_ = [fit_weighting(batch.features(view)) for view in _VIEWS]
        self.weights_, held_out = [], []
        for view, weighting in zip(_VIEWS, self.weightings_, strict=True):
            rows = weigh(batch.features(view), weighting)
            inverse = np.linalg.inv(gram(rows) + np.eye(len(batch)))
            dual = inverse @ targets
            self.weights_.append(rows.T @ dual.astype(np.float32))
            held_out.append(targets - dual / inverse.diagonal()[:, None])
        combiner = LogisticRegression().fit(np.hstack(held_out), codes)
        self.coef_, self.intercept_ = combiner.coef_.T, combiner.intercept_

    def _scores(self, batch: Batch) -> Array:
        parts = zip(_VIEWS, self.weightings_, self.weights_, strict=True)
        outputs = np.hstack([weigh(batch.features(v), w) @ weights for v, w, weights in parts])
        scores: Array = outputs @ self.coef_ + self.intercept_
        return np.hstack([0 * scores, scores]) if scores.shape[1] == 1 else scores

    def _calibration(self, batch: Batch, codes: Array) -> tuple[float, Array]:
        return 1.0, np.zeros(len(self.classes_))
