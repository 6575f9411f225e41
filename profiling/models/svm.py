"""The usual strong baseline: a linear SVM on tf-idf word and character n-grams."""

from collections.abc import Sequence

import numpy as np

from corpus.errors import CorpusError

from ..features.batch import Array, Batch, Matrix, View
from ..features.ngrams import Ngrams, TokenNgrams
from ..features.text import tokens
from ..features.weighting import fit_weighting, weigh
from .base import TextClassifier
from .estimator import Marker, Texts
from .markers import markers
from .solver import product, solve_svm

_VIEWS = (TokenNgrams("words", tokens, 1, 2), Ngrams("characters", str, 2, 5))
_TOLERANCE = 0.002
_CLASSES_AT_ONCE = 8


class NgramSvm(TextClassifier):
    """What `TfidfVectorizer` and a class-balanced `LinearSVC(C=C)` learn, from shared counts."""

    word_budget = 10_000_000

    def __init__(
        self,
        task: str | None = "age",
        seed: int = 0,
        encoder: str | None = None,
        calibrate: bool = True,
        C: float = 1.0,
    ) -> None:
        super().__init__(task, seed, encoder, calibrate)
        self.C = C

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        weights = {
            view: (weighting["columns"], weights)
            for view, weighting, weights in zip(_VIEWS, self.weightings_, self.coef_, strict=True)
        }
        return markers(Batch.of(X), self.classes_, weights, top)

    def _views(self, batch: Batch) -> Sequence[View]:
        return _VIEWS

    def _fit(self, batch: Batch, codes: Array) -> None:
        if self.C <= 0:
            raise CorpusError(f"ngram-svm needs a C above 0, got {self.C}.")
        self.weightings_, blocks = [], []
        for view in _VIEWS:
            counts = batch.features(view)
            self.weightings_.append(fit_weighting(counts))
            blocks.append(weigh(counts, self.weightings_[-1]))
            del counts  # a fold's copy, as large as what is made from it
        duals = _one_against_rest(blocks, codes, self.C).astype(np.float32)
        self.coef_, self.intercept_ = [block.T @ duals for block in blocks], duals.sum(axis=0)

    def _scores(self, batch: Batch) -> Array:
        parts = [rows @ coef for rows, coef in zip(self._weighed(batch), self.coef_, strict=True)]
        return np.asarray(sum(parts) + self.intercept_)

    def _weighed(self, batch: Batch) -> list[Matrix]:
        return [
            weigh(batch.features(view), weighting)
            for view, weighting in zip(_VIEWS, self.weightings_, strict=True)
        ]


def _one_against_rest(blocks: list[Matrix], codes: Array, cost: float) -> Array:
    """The dual weights of each class. As in LIBLINEAR, the intercept is a feature of ones."""

    def kernel(duals: Array) -> Array:
        return np.asarray(sum(product(rows, rows.T @ duals) for rows in blocks) + duals.sum(axis=0))

    counts = np.bincount(codes)
    signs = 2 * np.eye(len(counts))[codes] - 1
    balanced = cost * (counts.mean() / counts)[codes, None]
    if len(counts) == 2:
        second = solve_svm(kernel, signs[:, 1:], balanced, _TOLERANCE)
        return np.hstack([-second, second])
    # With more than two classes LIBLINEAR weights the one, and not the rest.
    costs = np.where(signs > 0, balanced, cost)
    parts = np.array_split(np.arange(len(counts)), -(-len(counts) // _CLASSES_AT_ONCE))
    return np.hstack([solve_svm(kernel, signs[:, p], costs[:, p], _TOLERANCE) for p in parts])
