"""Our default model: ridge regression on several views, then logistic regression on its outputs."""

from collections.abc import Sequence

import numpy as np

from corpus.ages import AgeRange
from corpus.output.progress import track

from ..features.batch import Array, Batch, View
from ..features.ngrams import Ngrams
from ..features.stated_ages import stated_classes
from .base import Marker, TextClassifier, Texts
from .calibration import fit_combination, inner_folds
from .markers import markers
from .recipes import Recipe, recipe_for
from .ridge import Ridge, extend_ridge, fit_ridge, ridge_outputs

_SHORT_TEXT = 1000  # characters
_BLOCK_CHARACTERS = 60_000_000  # 10,000 authors of 1,000 words
_INNER_FOLDS = 4
_ENOUGH_HELD_OUT = 2000


class Stack(TextClassifier):
    """It predicts from text alone, and is always calibrated.

    For age and irony `predict` leans towards rare classes, so in a close call it can differ
    from the highest of `predict_proba`.
    """

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        views = zip(
            self._recipe().shares, self.ridge_["weightings"], self.ridge_["weights"], strict=True
        )
        weights = {
            view: (weighting["columns"], by_class - by_class.mean(axis=1, keepdims=True))
            for view, weighting, by_class in views
            if isinstance(view, Ngrams)
        }
        return markers(Batch.of(X), self.classes_, weights, top)

    def _views(self, batch: Batch) -> Sequence[View]:
        return list(recipe_for(self.task, _is_short(batch), self.encoder).shares)

    def _fit(self, batch: Batch, codes: Array) -> None:
        self.short_texts_ = _is_short(batch)
        recipe, targets = self._recipe(), self._closeness()[codes]
        first, *others = _blocks(batch, codes, self.seed)
        sample = self.prepare(batch.take(first))
        self.lean_ = -recipe.lean * np.log(np.bincount(codes) / len(codes))
        self.slopes_, offsets = self._combination(sample, codes[first])
        self.offsets_ = offsets + self.lean_
        self.ridge_ = fit_ridge(recipe, sample, targets[first])
        for rows in track(others, "Training", len(others)) if others else ():
            extend_ridge(self.ridge_, recipe, batch.take(rows), targets[rows])

    def _scores(self, batch: Batch) -> Array:
        evidence = np.dstack(self._evidence(self.ridge_, batch))
        return np.asarray(evidence @ self.slopes_ + self.offsets_)

    def _calibration(self, batch: Batch, codes: Array) -> tuple[float, Array]:
        return 1.0, -self.lean_

    def _combination(self, batch: Batch, codes: Array) -> tuple[Array, Array]:
        """How to weigh the evidence, judging by authors whom the ridge model has not seen."""
        targets = self._closeness()[codes]
        evidence, truth = [], []
        for train, test in inner_folds(codes, batch.groups(), self.seed, _INNER_FOLDS):
            ridge = fit_ridge(self._recipe(), batch.take(train), targets[train])
            evidence.append(self._evidence(ridge, batch.take(test)))
            truth += list(codes[test])
            if len(truth) >= _ENOUGH_HELD_OUT:
                break
        if len(set(truth)) < 2:  # too few authors to judge by
            return np.ones(1 + bool(self._ages())), -self.lean_
        return fit_combination(list(np.concatenate(evidence, axis=1)), np.array(truth))

    def _evidence(self, ridge: Ridge, batch: Batch) -> list[Array]:
        outputs, ages = ridge_outputs(ridge, self._recipe(), batch), self._ages()
        return [outputs, stated_classes(batch.documents, ages)] if ages else [outputs]

    def _closeness(self) -> Array:
        """The targets for each class. A neighbouring age is a smaller miss than a distant one."""
        if ages := self._ages():
            ranks = np.array([sorted(ages).index(age) for age in ages])
            return np.asarray(-np.abs(ranks[:, None] - ranks), dtype=float)
        return np.eye(len(self.classes_))

    def _ages(self) -> list[AgeRange]:
        """The classes as ranges of age, if that is what they are."""
        try:
            return [AgeRange.parse(str(c)) for c in self.classes_] if self.task == "age" else []
        except ValueError:
            return []

    def _recipe(self) -> Recipe:
        return recipe_for(self.task, self.short_texts_, self.encoder)


def _is_short(batch: Batch) -> bool:
    return bool(np.median([len(document.text) for document in batch] or [0]) < _SHORT_TEXT)


def _blocks(batch: Batch, codes: Array, seed: int) -> list[Array]:
    """Random rows, in parts that have like shares of each class and fit in memory."""
    characters = sum(max(len(document.text), _SHORT_TEXT) for document in batch)
    count = -(-characters // _BLOCK_CHARACTERS)
    by_class = np.lexsort((np.random.default_rng(seed).random(len(codes)), codes))
    return [np.sort(by_class[start::count]) for start in range(count)]
