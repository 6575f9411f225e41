"""Ridge regression on several views at once, in time and memory linear in the text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

import numpy as np
from scipy import sparse

from ..features.batch import Array, Batch, Matrix
from ..features.weighting import Weighting, fit_weighting, relevance, squared, sublinear, weigh
from .recipes import Recipe
from .solver import product, solve_ridge

TOLERANCE = 0.02


class Ridge(TypedDict):
    """What was learned: the lists have an item for each view of the recipe."""

    weightings: list[Weighting]
    variances: list[float]  # the prior variance of a view's weights, which sets its share
    weights: list[Array]
    intercept: Array


class Goals(NamedTuple):
    """What the training documents should give, and how much each of them counts."""

    targets: Array
    shares: Array  # of its author
    costs: Array  # of an error on it

    def of(self, rows: Array) -> "Goals":
        return Goals(*(column[rows] for column in self))

    def without(self, rows: Array) -> "Goals":
        kept = np.ones(len(self.targets))
        kept[rows] = 0
        return Goals(self.targets, self.shares * kept, self.costs * kept)


@dataclass(frozen=True)
class _ScaledView:
    """What `weigh` would give, as factors: so all settings and inner folds share one matrix."""

    matrix: Matrix
    column_scale: Array
    row_scale: Array
    weighting: Weighting
    variance: float

    def weights(self, duals: Array) -> Array:
        return self._sums(duals, self.variance * self.column_scale)

    def kernel(self, duals: Array) -> Array:
        sums = self._sums(duals, self.variance * self.column_scale**2)
        return np.asarray(self.row_scale[:, None] * product(self.matrix, sums))

    def _sums(self, duals: Array, factors: Array) -> Array:
        sums = self.matrix.T @ (self.row_scale[:, None] * duals).astype(np.float32)
        sums *= factors[:, None]
        return np.asarray(sums)


@dataclass(frozen=True)
class Fit:
    """A solution, with its outputs for all the training documents, held out or not."""

    views: Sequence[_ScaledView]
    duals: Array
    intercept: Array
    outputs: Array

    def ridge(self) -> Ridge:
        return Ridge(
            weightings=[view.weighting for view in self.views],
            variances=[view.variance for view in self.views],
            weights=[view.weights(self.duals) for view in self.views],
            intercept=self.intercept,
        )


class Training:
    """The views of some documents, ready to be fitted many times.

    Their vocabulary and idf, which know no label, come from all of them.
    """

    def __init__(self, recipe: Recipe, batch: Batch, shares: Array) -> None:
        self._views = []
        for view, share in recipe.shares.items():
            features = batch.features(view)
            weighting = fit_weighting(features, shares)
            if sparse.issparse(features):
                matrix = sublinear(features, weighting["columns"])
            else:
                matrix = weigh(features, weighting).astype(np.float32)
            self._views.append((matrix, weighting, share / sum(recipe.shares.values())))

    def fit(
        self, recipes: Sequence[Recipe], goals: Goals, tolerance: float = TOLERANCE
    ) -> list[Fit]:
        """A fit for each of `recipes`, which may differ only in their penalty."""
        views = [_scaled(*view, recipes[0], goals) for view in self._views]

        def kernel(duals: Array) -> Array:
            return np.asarray(sum(view.kernel(duals) for view in views))

        penalties = [recipe.penalty for recipe in recipes]
        solutions = solve_ridge(kernel, goals.targets, goals.costs, penalties, tolerance)
        return [Fit(views, *solution) for solution in solutions]


def extend_ridge(ridge: Ridge, recipe: Recipe, batch: Batch, goals: Goals) -> None:
    """Learn from more documents by fitting the errors made on them: a block Gauss-Seidel step."""
    blocks = _weighed(ridge, recipe, batch)
    views = list(zip(blocks, ridge["variances"], ridge["weights"], strict=True))

    def kernel(duals: Array) -> Array:
        return np.asarray(
            sum(variance * product(rows, rows.T @ duals) for rows, variance, _ in views)
        )

    errors = goals.targets - _outputs(ridge, blocks)
    ((duals, shift, _),) = solve_ridge(kernel, errors, goals.costs, [recipe.penalty], TOLERANCE)
    for rows, variance, weights in views:
        weights += variance * (rows.T @ duals.astype(np.float32))
    ridge["intercept"] += shift


def ridge_outputs(ridge: Ridge, recipe: Recipe, batch: Batch) -> Array:
    return _outputs(ridge, _weighed(ridge, recipe, batch))


def _scaled(
    matrix: Matrix, weighting: Weighting, share: float, recipe: Recipe, goals: Goals
) -> _ScaledView:
    squares, scale = squared(matrix), np.ones(matrix.shape[1], np.float32)

    def norms() -> Array:
        lengths = np.sqrt(squares @ scale**2)
        return np.where(lengths > 0, lengths, np.inf)

    if sparse.issparse(matrix):
        scale = weighting["scale"] if recipe.idf else scale
        if recipe.emphasis:
            z = relevance(matrix, squares, norms(), goals.targets, goals.shares, scale)
            scale = scale * (1 + z) ** np.float32(recipe.emphasis)
        weighting = weighting | {"scale": scale}
    row_scale, parts = 1 / norms(), goals.costs / goals.costs.sum()
    mean = scale * (matrix.T @ (row_scale * parts).astype(np.float32))
    variance = max(float(parts @ (row_scale > 0) - mean @ mean), 0.01)
    return _ScaledView(matrix, scale, row_scale, weighting, share / variance)


def _weighed(ridge: Ridge, recipe: Recipe, batch: Batch) -> list[Matrix]:
    views = zip(recipe.shares, ridge["weightings"], strict=True)
    return [weigh(batch.features(view), weighting) for view, weighting in views]


def _outputs(ridge: Ridge, blocks: Sequence[Matrix]) -> Array:
    parts = (rows @ weights for rows, weights in zip(blocks, ridge["weights"], strict=True))
    return np.asarray(sum(parts) + ridge["intercept"])
