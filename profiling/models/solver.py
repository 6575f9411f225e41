"""Ridge regression and the linear SVM, in about ten passes over the features.

Both look for weights in a small subspace, which grows by their gradients at each pass. Within it
the problem has a few dozen columns and is solved exactly, for all classes and any penalty.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from ..features.batch import Array, Matrix

# Multiplies columns of a number for each document by the documents' dot products.
Kernel: TypeAlias = Callable[[Array], Array]

_MOST_PASSES = 100
_NEWTON_STEPS = 10
_FEW_COLUMNS = 5


class _Subspace:
    """Orthonormal directions among the weights, each a combination of the documents."""

    def __init__(self, kernel: Kernel, documents: int) -> None:
        self._kernel = kernel
        self.duals = np.empty((documents, 0))  # the combinations
        self.coordinates = np.empty((documents, 0))  # of the documents, along each direction

    def grow(self, duals: Array) -> int:
        """Add what is new in these directions, and return how many that makes."""
        duals = duals @ _independent(duals.T @ duals, 0)
        if not duals.size:
            return 0
        coordinates = self._kernel(duals.astype(np.float32)).astype(float)
        whole = np.abs(coordinates.T @ duals).max()
        known = self.coordinates.T @ duals
        duals, coordinates = duals - self.duals @ known, coordinates - self.coordinates @ known
        new = _independent(duals.T @ coordinates, whole)
        self.duals = np.hstack([self.duals, duals @ new])
        self.coordinates = np.hstack([self.coordinates, coordinates @ new])
        return int(new.shape[1])


def product(rows: Matrix, weights: Array) -> Array:
    """`rows @ weights`. For a few columns, SciPy is faster when it is given one at a time."""
    if weights.shape[1] > _FEW_COLUMNS:
        return np.asarray(rows @ weights)
    return np.column_stack([rows @ column for column in weights.T])


def solve_ridge(
    kernel: Kernel, targets: Array, costs: Array, penalties: Sequence[float], tolerance: float
) -> list[tuple[Array, Array, Array]]:
    """For each penalty: the dual weights, the intercepts, and the outputs for every document.

    A document whose cost is 0 is held out. The first penalty is solved until the weights move by
    less than `tolerance`; the others cost no further pass, and are nearly as exact.
    """
    space, shares = _Subspace(kernel, len(targets)), costs / costs.sum()
    mean = shares @ targets

    def best(penalty: float) -> tuple[Array, Array, Array]:
        centre = shares @ space.coordinates
        weights = _least_squares(space.coordinates - centre, targets - mean, costs, penalty)
        intercept = mean - centre @ weights
        return weights, intercept, space.coordinates @ weights + intercept

    gradient = costs[:, None] * (targets - mean)
    for _ in range(_MOST_PASSES):
        added = space.grow(gradient)
        weights, _, outputs = best(penalties[0])
        if _has_settled(weights, added, tolerance):
            break
        gradient = costs[:, None] * (targets - outputs) - penalties[0] * space.duals @ weights
    return [(space.duals @ w, intercept, out) for w, intercept, out in map(best, penalties)]


def solve_svm(kernel: Kernel, signs: Array, costs: Array, tolerance: float) -> Array:
    """The dual weights that minimise LIBLINEAR's squared hinge loss, for each column of signs."""
    space, inside = _Subspace(kernel, len(signs)), np.ones(signs.shape, dtype=bool)
    gradient = 2 * costs * signs
    for _ in range(_MOST_PASSES):
        added = space.grow(gradient)
        problems = zip(signs.T, costs.T, inside.T, strict=True)
        weights = np.column_stack([_newton(space.coordinates, *one) for one in problems])
        if _has_settled(weights, added, tolerance):
            break
        outputs = space.coordinates @ weights
        inside = signs * outputs < 1
        gradient = 2 * costs * inside * (signs - outputs) - space.duals @ weights
    return np.asarray(space.duals @ weights)


def _newton(rows: Array, signs: Array, costs: Array, inside: Array) -> Array:
    """Least squares on the documents inside the margin, until those stay the same."""
    for _ in range(_NEWTON_STEPS):
        weights = _least_squares(rows[inside], signs[inside], costs[inside], 0.5)
        inside, before = signs * (rows @ weights) < 1, inside
        if np.array_equal(inside, before):
            break
    return weights


def _least_squares(rows: Array, targets: Array, costs: Array, penalty: float) -> Array:
    weighed = rows.T * costs
    return np.linalg.solve(weighed @ rows + penalty * np.eye(rows.shape[1]), weighed @ targets)


def _has_settled(weights: Array, added: int, tolerance: float) -> bool:
    latest = weights[len(weights) - added :]
    return bool(np.linalg.norm(latest) <= tolerance * np.linalg.norm(weights))


def _independent(products: Array, floor: float) -> Array:
    """What makes vectors with these dot products orthonormal, less those lost in rounding."""
    values, vectors = np.linalg.eigh((products + products.T) / 2)
    kept = values > 1e-6 * max(values.max(), floor, 1e-12)
    return np.asarray(vectors[:, kept] / np.sqrt(values[kept]))
