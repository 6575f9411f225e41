"""The usual strong baseline: a linear SVM on tf-idf word and character n-grams."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from ..features.batch import Array, Batch, Matrix, View
from ..features.ngrams import CHARACTERS, WORDS
from ..features.weighting import fit_weighting, gram, weigh
from .base import Marker, TextClassifier, Texts
from .markers import markers

_VIEWS = (WORDS, CHARACTERS)
_NEWTON_STEPS = 20


class NgramSvm(TextClassifier):
    """What `TfidfVectorizer` and `LinearSVC` would learn, from counts that all folds share."""

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        weights = {
            view: (weighting["columns"], weights)
            for view, weighting, weights in zip(_VIEWS, self.weightings_, self.coef_, strict=True)
        }
        return markers(Batch.of(X), self.classes_, weights, top)

    def _views(self, batch: Batch) -> Sequence[View]:
        return _VIEWS

    def _fit(self, batch: Batch, codes: Array) -> None:
        self.weightings_ = [fit_weighting(batch.features(view)) for view in _VIEWS]
        blocks = self._weighed(batch)
        few_and_long = sum(block.nnz for block in blocks) > 2 * len(batch) ** 2
        if few_and_long or not any(block.nnz for block in blocks):
            self.coef_, self.intercept_ = _solve_dual(blocks, codes)
        else:
            self.coef_, self.intercept_ = _solve_liblinear(blocks, codes, self.seed)

    def _scores(self, batch: Batch) -> Array:
        parts = [rows @ coef for rows, coef in zip(self._weighed(batch), self.coef_, strict=True)]
        return np.asarray(sum(parts) + self.intercept_)

    def _weighed(self, batch: Batch) -> list[Matrix]:
        return [
            weigh(batch.features(view), weighting)
            for view, weighting in zip(_VIEWS, self.weightings_, strict=True)
        ]


def _solve_liblinear(blocks: list[Matrix], codes: Array, seed: int) -> tuple[list[Array], Array]:
    from sklearn.svm import LinearSVC

    svm = LinearSVC(random_state=seed).fit(sparse.hstack(blocks, format="csr"), codes)
    coef, intercept = svm.coef_.T.astype(np.float32), svm.intercept_
    if len(intercept) == 1:
        coef, intercept = np.hstack([-coef, coef]), np.hstack([-intercept, intercept])
    return np.split(coef, np.cumsum([block.shape[1] for block in blocks[:-1]])), intercept


def _solve_dual(blocks: list[Matrix], codes: Array) -> tuple[list[Array], Array]:
    """LinearSVC's problem (squared hinge, C=1, one class against the rest), from dot products."""
    kernel = sum(map(gram, blocks)) + 1 + np.eye(len(codes)) / 2
    signs = 2 * np.eye(codes.max() + 1)[codes] - 1
    dual = np.column_stack([_newton(kernel, column) for column in signs.T])
    return [block.T @ dual.astype(np.float32) for block in blocks], dual.sum(axis=0)


def _newton(kernel: Array, signs: Array) -> Array:
    """Least squares on the documents inside the margin, until those stay the same."""
    inside = np.ones(len(signs), dtype=bool)
    for _ in range(_NEWTON_STEPS):
        dual = np.zeros(len(signs))
        factor = linalg.cho_factor(kernel[inside][:, inside], check_finite=False)
        dual[inside] = linalg.cho_solve(factor, signs[inside], check_finite=False)
        inside, before = signs * (kernel @ dual - dual / 2) < 1, inside
        if np.array_equal(inside, before):
            break
    return dual
