"""The usual strong baseline: a linear SVM on tf-idf word and character n-grams."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from ..features.batch import Array, Batch, Matrix, View
from ..features.ngrams import Ngrams
from ..features.text import tokens
from ..features.weighting import fit_weighting, weigh
from .base import Marker, TextClassifier, Texts, weights_by_class
from .markers import markers

_VIEWS = (Ngrams("words", tokens, 1, 2), Ngrams("characters", str, 2, 5))
_COMMON = 1 / 30  # of the documents
_NEWTON_STEPS = 20


class NgramSvm(TextClassifier):
    """What `TfidfVectorizer` and a class-balanced `LinearSVC` learn, from shared counts."""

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
            self.coef_, self.intercept_ = _solve_liblinear(blocks, codes)

    def _scores(self, batch: Batch) -> Array:
        parts = [rows @ coef for rows, coef in zip(self._weighed(batch), self.coef_, strict=True)]
        return np.asarray(sum(parts) + self.intercept_)

    def _weighed(self, batch: Batch) -> list[Matrix]:
        return [
            weigh(batch.features(view), weighting)
            for view, weighting in zip(_VIEWS, self.weightings_, strict=True)
        ]


def _solve_liblinear(blocks: list[Matrix], codes: Array) -> tuple[list[Array], Array]:
    from sklearn.svm import LinearSVC

    # The dual solver draws on one random generator for all threads, so it would not repeat.
    svm = LinearSVC(dual=False, class_weight="balanced")
    svm.fit(sparse.hstack(blocks, format="csr"), codes)
    coef, intercept = weights_by_class(svm)
    return np.split(coef, np.cumsum([block.shape[1] for block in blocks[:-1]])), intercept


def _solve_dual(blocks: list[Matrix], codes: Array) -> tuple[list[Array], Array]:
    """LinearSVC's problem (squared hinge, C=1, one class against the rest), from dot products."""
    kernel = np.sum([_gram(block) for block in blocks], axis=0) + 1
    counts = np.bincount(codes)
    signs = 2 * np.eye(len(counts))[codes] - 1
    costs = (counts.mean() / counts)[codes, None]
    # With more than two classes LIBLINEAR weights the one, and not the rest.
    costs = np.where((signs > 0) | (len(counts) == 2), costs, 1)
    dual = np.column_stack([_newton(kernel, *one) for one in zip(signs.T, costs.T, strict=True)])
    return [block.T @ dual.astype(np.float32) for block in blocks], dual.sum(axis=0)


def _gram(rows: Matrix) -> Array:
    """All dot products of rows. Common columns go through BLAS, far faster than sparse code."""
    by_column = rows.tocsc()
    is_common = np.diff(by_column.indptr) > _COMMON * rows.shape[0]
    rare, common = by_column[:, ~is_common], by_column[:, is_common].toarray()
    return np.asarray((rare.tocsr() @ rare.T).toarray() + common @ common.T, dtype=np.float64)


def _newton(kernel: Array, signs: Array, costs: Array) -> Array:
    """Least squares on the documents inside the margin, until those stay the same."""
    inside = np.ones(len(signs), dtype=bool)
    for _ in range(_NEWTON_STEPS):
        dual = np.zeros(len(signs))
        system = kernel[inside][:, inside]
        system[np.diag_indices_from(system)] += 0.5 / costs[inside]
        factor = linalg.cho_factor(system, overwrite_a=True, check_finite=False)
        dual[inside] = linalg.cho_solve(factor, signs[inside], check_finite=False)
        inside, before = signs * (kernel @ dual) < 1, inside
        if np.array_equal(inside, before):
            break
    return dual
