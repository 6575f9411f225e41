"""Our default model: ridge regression on several views, then logistic regression on its outputs."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from corpus.ages import AgeRange
from corpus.errors import CorpusError
from corpus.output.progress import track

from ..features.batch import Array, Batch, View
from ..features.lengths import SHORT_TEXT, author_shares, is_short, windows
from ..features.ngrams import Ngrams
from ..features.stated_ages import StatedAges, stated_classes
from .base import TextClassifier
from .calibration import Calibration, at_any_length, calibrate, calibrated, inner_folds
from .estimator import Marker, Texts
from .markers import markers
from .recipes import Recipe, approach_for, recipe_for
from .ridge import Goals, Ridge, Training, extend_ridge, ridge_outputs
from .tuning import candidates, log_losses, tune

_BLOCK_CHARACTERS = 75_000_000  # 12,000 documents of 1,000 words
_INNER_FOLDS = 4
_ENOUGH_HELD_OUT = 1000  # authors, or posts


class Stack(TextClassifier):
    """It predicts from text alone, and is always calibrated.

    `penalty` is ridge's, and `emphasis` the power by which an n-gram's relevance scales it. Left
    at None they are chosen inside the training data, as `penalty_` and `emphasis_`. `lean` moves
    `predict` towards rare classes, from 0 (best for accuracy) to 1 (best for mean recall), so in
    a close call it can differ from the highest of `predict_proba`. None takes the task's own.
    """

    always_calibrated = True
    word_budget = 30_000_000
    _shrinkage = 0.0

    def __init__(
        self,
        task: str | None = "age",
        seed: int = 0,
        encoder: str | None = None,
        calibrate: bool = True,
        penalty: float | None = None,
        emphasis: float | None = None,
        lean: float | None = None,
    ) -> None:
        super().__init__(task, seed, encoder, calibrate)
        self.penalty = penalty
        self.emphasis = emphasis
        self.lean = lean

    @property
    def uses_encoder(self) -> bool:  # type: ignore[override]
        return not all(isinstance(view, Ngrams) for view in self._recipe().shares)

    def explain(self, X: Texts, top: int = 20) -> dict[str, list[Marker]]:
        weights = {
            view: (columns, by_class - by_class.mean(axis=1, keepdims=True))
            for view, (columns, by_class) in self._ngram_weights().items()
        }
        return markers(Batch.of(X), self.classes_, weights, top)

    def _ngram_weights(self) -> dict[Ngrams, tuple[Array, Array]]:
        views = zip(
            self._recipe().shares, self.ridge_["weightings"], self.ridge_["weights"], strict=True
        )
        return {
            view: (weighting["columns"], weights)
            for view, weighting, weights in views
            if isinstance(view, Ngrams)
        }

    def _views(self, batch: Batch) -> Sequence[View]:
        stated = [StatedAges()] if approach_for(self.task).of_ages else []
        return [*recipe_for(self.task, is_short(batch), self.encoder).shares, *stated]

    def _fit(self, batch: Batch, codes: Array) -> None:
        if (self.penalty is not None and self.penalty <= 0) or (self.emphasis or 0) < 0:
            raise CorpusError("stack needs a penalty above 0, and an emphasis of 0 or more.")
        self.short_texts_, shares = is_short(batch), author_shares(batch)
        self.shares_ = np.bincount(codes, shares) / shares.sum()
        # An author weighs as the root of their documents, and the average author weighs 1.
        costs = np.sqrt(shares) * shares.sum() / np.sqrt(shares).sum()
        goals = Goals(self._targets()[codes], shares, costs)
        first, *others = _blocks(batch, codes, self.seed)
        recipe = self._fit_block(batch.take(first), codes[first], goals.of(first))
        for rows in track(others, "Training", len(others)) if others else ():
            extend_ridge(self.ridge_, recipe, batch.take(rows), goals.of(rows))
        self.penalty_, self.emphasis_ = recipe.penalty, recipe.emphasis
        self.lean_ = -(recipe.lean if self.lean is None else self.lean) * np.log(self.shares_)
        longest = max(2 * self.combination_["lengths"][-1], np.percentile(batch.lengths(), 95))
        self.window_ = 0 if self.short_texts_ else int(longest)

    def _fit_block(self, batch: Batch, codes: Array, goals: Goals) -> Recipe:
        """Choose the settings and calibrate on held-out authors, then learn from all."""
        batch, recipe = self.prepare(batch), self._recipe()
        training = Training(recipe, batch, goals.shares)
        families = candidates(recipe, self.penalty, self.emphasis)
        folds = self._folds(batch, codes, goals.shares)

        def losses(outputs: Array, rows: Array) -> Array:
            return log_losses(self._by_class(outputs), codes[rows], goals.shares[rows])

        recipe, fits = (
            tune(training, families, goals, folds, losses) if folds else (families[0][0], [])
        )
        self.ridge_ = training.fit([recipe], goals)[0].ridge()
        held_out = [
            (rows, partial(self._evidence, fit.ridge()))
            for rows, fit in zip(folds, fits, strict=True)
        ]
        if held_out:
            self.combination_ = calibrate(batch, codes, held_out, shrinkage=self._shrinkage)
        else:  # too few authors to judge by
            kinds = self._evidence(self.ridge_, batch).shape[2]
            self.combination_ = at_any_length(np.eye(kinds)[0], np.zeros(len(self.classes_)))
        return recipe

    def _folds(self, batch: Batch, codes: Array, shares: Array) -> list[Array]:
        """The rows to hold out in turn: no more of them than is enough."""
        every = inner_folds(self._strata()[codes], batch.groups(), self.seed, _INNER_FOLDS)
        folds = [test for _, test in every]
        if len({code for rows in folds for code in codes[rows]}) < 2:
            return []
        held_out = np.cumsum([shares[rows].sum() for rows in folds])
        return folds[: np.searchsorted(held_out, _ENOUGH_HELD_OUT) + 1]

    def _scores(self, batch: Batch) -> Array:
        """A text far longer than any that calibrated the model gets the mean of its parts."""
        scores = np.empty((len(batch), len(self.classes_)))
        is_long = batch.lengths() > (self.window_ or np.inf)
        if not is_long.all():
            scores[~is_long] = self._logits(batch.take(np.flatnonzero(~is_long)))
        if is_long.any():
            parts = [
                list(windows(batch.documents[row], self.window_)) for row in np.flatnonzero(is_long)
            ]
            logits = self._logits(Batch(part for some in parts for part in some))
            counts = np.array([len(some) for some in parts])
            scores[is_long] = np.add.reduceat(logits, counts.cumsum() - counts) / counts[:, None]
        return np.asarray(scores + self.lean_)

    def _logits(self, batch: Batch) -> Array:
        return calibrated(self.combination_, self._evidence(self.ridge_, batch), batch.lengths())

    def _calibration(self, batch: Batch, codes: Array) -> Calibration:
        return at_any_length(1.0, -self.lean_)

    def _evidence(self, ridge: Ridge, batch: Batch) -> Array:
        kinds, ages = self._kinds(ridge_outputs(ridge, self._recipe(), batch)), self._ages()
        return np.dstack([*kinds, stated_classes(batch, ages)] if ages else kinds)

    def _targets(self) -> Array:
        """A row for each class. A neighbouring age is a smaller miss than a distant one."""
        if ages := self._ages():
            ranks = np.array([sorted(ages).index(age) for age in ages])
            return np.asarray(-np.abs(ranks[:, None] - ranks), dtype=float)
        return np.eye(len(self.classes_))

    def _by_class(self, outputs: Array) -> Array:
        """Ridge's outputs as a score for each class."""
        return outputs

    def _kinds(self, outputs: Array) -> list[Array]:
        """Ridge's outputs as kinds of evidence for each class."""
        return [self._by_class(outputs)]

    def _strata(self) -> Array:
        """For each class, the group that inner folds should share out evenly."""
        return np.arange(len(self.classes_))

    def _ages(self) -> list[AgeRange]:
        """The classes as ranges of age, if that is what they are."""
        try:
            named = self.classes_ if approach_for(self.task).of_ages else ()
            return [AgeRange.parse(str(name)) for name in named]
        except ValueError:
            return []

    def _recipe(self) -> Recipe:
        return recipe_for(self.task, self.short_texts_, self.encoder)


def _blocks(batch: Batch, codes: Array, seed: int) -> list[Array]:
    """The rows of random authors, in parts that have like shares of each class and fit memory."""
    count = -(-int(batch.lengths().clip(SHORT_TEXT).sum()) // _BLOCK_CHARACTERS)
    authors = batch.groups()
    first_rows = np.unique(authors, return_index=True)[1]
    by_class = np.lexsort((np.random.default_rng(seed).random(len(first_rows)), codes[first_rows]))
    blocks = (np.argsort(by_class) % count)[authors]
    return [np.flatnonzero(blocks == block) for block in np.unique(blocks)]
