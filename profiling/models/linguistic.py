"""The age paper's three models: LIBLINEAR's SVM on lexical features, syntactic ones, or both."""

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from corpus.errors import CorpusError

from ..features.batch import Array, Batch, Matrix
from ..features.language import main_language
from ..features.linguistic import Annotations, lexical_views, syntactic_views
from .base import TextClassifier, weights_by_class
from .estimator import Marker, Texts
from .markers import markers

_MIN_DOCUMENTS = 2


class _Linguistic(TextClassifier):
    """Each feature is scaled to end at 1 in training, as LIBLINEAR's guide advises.

    Unscaled, the shares of a long text are so small that the SVM would learn only the majority.
    """

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        by_view = np.split(self.coef_, np.cumsum([len(c) for c in self.columns_[:-1]]))
        weights = zip(self.columns_, by_view, strict=True)
        views = self._annotations(self.lang_)
        return markers(Batch.of(X), self.classes_, dict(zip(views, weights, strict=True)), top)

    def _annotations(self, lang: str) -> list[Annotations]:
        raise NotImplementedError

    def _views(self, batch: Batch) -> list[Annotations]:
        return self._annotations(main_language(batch))

    def _fit(self, batch: Batch, codes: Array) -> None:
        self.lang_ = main_language(batch)
        self.columns_ = [
            np.flatnonzero(np.bincount(batch.features(view).indices) >= _MIN_DOCUMENTS)
            for view in self._annotations(self.lang_)
        ]
        features = self._features(batch)
        if not features.nnz:
            raise CorpusError("No two training documents share a feature. Train on more text.")
        self.largest_ = features.max(axis=0).toarray().ravel()
        # The dual solver draws on one random generator for all threads, so it would not repeat.
        svm = LinearSVC(dual=False, tol=1e-3).fit(self._scaled(features), codes)
        self.coef_, self.intercept_ = weights_by_class(svm)

    def _scores(self, batch: Batch) -> Array:
        return np.asarray(self._scaled(self._features(batch)) @ self.coef_ + self.intercept_)

    def _features(self, batch: Batch) -> Matrix:
        kept = zip(self._annotations(self.lang_), self.columns_, strict=True)
        return sparse.hstack([batch.features(view)[:, columns] for view, columns in kept], "csr")

    def _scaled(self, features: Matrix) -> Matrix:
        features.data /= self.largest_[features.indices]
        return features


class Lexicon(_Linguistic):
    """Word n-grams by presence, and lemma n-grams by relative frequency."""

    def _annotations(self, lang: str) -> list[Annotations]:
        return lexical_views(lang)


class Syntax(_Linguistic):
    """N-grams of coarse and fine tags, and of dependencies in word order and up the tree."""

    def _annotations(self, lang: str) -> list[Annotations]:
        return syntactic_views(lang)


class All(_Linguistic):
    """The features of `Lexicon` and of `Syntax`."""

    def _annotations(self, lang: str) -> list[Annotations]:
        return lexical_views(lang) + syntactic_views(lang)
