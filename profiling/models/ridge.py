"""Ridge regression on several views at once, in time and memory linear in the text."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.utils.extmath import row_norms

from ..features.batch import Array, Batch, Matrix
from ..features.weighting import Weighting, fit_weighting, relevance, rescale, weigh
from .recipes import Recipe

_TOLERANCE = 0.02
_MAX_STEPS = 200


class Ridge(TypedDict):
    """What was learned: the lists have an item for each view of the recipe."""

    weightings: list[Weighting]
    variances: list[float]  # the prior variance of a view's weights, which sets its share
    weights: list[Array]
    intercept: Array


def fit_ridge(recipe: Recipe, batch: Batch, targets: Array) -> Ridge:
    ridge = Ridge(weightings=[], variances=[], weights=[], intercept=np.zeros(targets.shape[1]))
    blocks = []
    for view, share in recipe.shares.items():
        weighting, rows = _weighed_for_training(recipe, batch.features(view), targets)
        blocks.append(rows)
        ridge["weightings"].append(weighting)
        ridge["variances"].append(share / sum(recipe.shares.values()) / _variance(rows))
        ridge["weights"].append(np.zeros((rows.shape[1], targets.shape[1]), np.float32))
    _correct(ridge, blocks, targets, recipe.penalty)
    return ridge


def extend_ridge(ridge: Ridge, recipe: Recipe, batch: Batch, targets: Array) -> None:
    """Learn from more documents by fitting the errors made on them: a block Gauss-Seidel step."""
    blocks = _weighed(ridge, recipe, batch)
    _correct(ridge, blocks, targets - _outputs(ridge, blocks), recipe.penalty)


def ridge_outputs(ridge: Ridge, recipe: Recipe, batch: Batch) -> Array:
    return _outputs(ridge, _weighed(ridge, recipe, batch))


def _weighed_for_training(
    recipe: Recipe, features: Matrix, targets: Array
) -> tuple[Weighting, Matrix]:
    weighting = fit_weighting(features, idf=recipe.idf)
    rows = weigh(features, weighting)
    if recipe.emphasis and sparse.issparse(rows):
        emphasis = (1 + relevance(rows, targets)) ** recipe.emphasis
        weighting["scale"] *= emphasis
        rescale(rows, emphasis)
    return weighting, rows


def _weighed(ridge: Ridge, recipe: Recipe, batch: Batch) -> list[Matrix]:
    views = zip(recipe.shares, ridge["weightings"], strict=True)
    return [weigh(batch.features(view), weighting) for view, weighting in views]


def _outputs(ridge: Ridge, blocks: Sequence[Matrix]) -> Array:
    parts = (rows @ weights for rows, weights in zip(blocks, ridge["weights"], strict=True))
    return np.asarray(sum(parts) + ridge["intercept"])


def _variance(rows: Matrix) -> float:
    mean = rows.T @ np.full(rows.shape[0], 1 / rows.shape[0], np.float32)
    return max(float(row_norms(rows, squared=True).mean() - mean @ mean), 0.01)


def _correct(ridge: Ridge, blocks: Sequence[Matrix], errors: Array, penalty: float) -> None:
    """Add the ridge fit of `errors`, found by conjugate gradients on the dual problem."""
    views = list(zip(blocks, ridge["variances"], strict=True))

    def fitted(dual: Array) -> Array:
        return np.asarray(sum(variance * (rows @ (rows.T @ dual)) for rows, variance in views))

    def multiply(flat: Array) -> Array:
        dual = flat.reshape(errors.shape)
        return (_centred(fitted(_centred(dual))) + penalty * dual).ravel()

    system = LinearOperator((errors.size, errors.size), multiply, dtype=np.float32)
    flat, _ = cg(system, _centred(errors).ravel(), rtol=_TOLERANCE, maxiter=_MAX_STEPS)
    dual = _centred(flat.reshape(errors.shape))
    for weights, (rows, variance) in zip(ridge["weights"], views, strict=True):
        weights += variance * (rows.T @ dual)
    ridge["intercept"] += (errors - fitted(dual)).mean(axis=0)


def _centred(table: Array) -> Array:
    return np.asarray(table - table.mean(axis=0), dtype=np.float32)
