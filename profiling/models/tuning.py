"""Choose a recipe's penalty and emphasis on held-out training authors."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..features.batch import Array
from .logistic import fit_combination, log_softmax
from .recipes import Recipe
from .ridge import Fit, Goals, Training

_EMPHASES = (0, 0.7, 1.5)
_PENALTY_FACTORS = (1, 1 / 4, 4, 16)
_TOLERANCE = 0.08
# The recipe gives way only to settings that lead it by this many standard errors.
_CLEAR_LEAD = 1.5


def candidates(recipe: Recipe, penalty: float | None, emphasis: float | None) -> list[list[Recipe]]:
    """The recipe first, then its rivals, in lists that differ only in penalty.

    A `penalty` or `emphasis` that the user has set has no rivals.
    """
    others = (e for e in _EMPHASES if abs(e - recipe.emphasis) > 0.35)
    if emphasis is None:
        recipes = [recipe, *(replace(recipe, emphasis=other, idf=True) for other in others)]
    else:
        recipes = [replace(recipe, emphasis=emphasis)]
    penalties = [recipe.penalty * f for f in _PENALTY_FACTORS] if penalty is None else [penalty]
    return [[replace(one, penalty=p) for p in penalties] for one in recipes]


def tune(
    training: Training,
    families: Sequence[Sequence[Recipe]],
    goals: Goals,
    folds: Sequence[Array],
    losses: Callable[[Array, Array], Array],
) -> tuple[Recipe, list[Fit]]:
    """The best recipe, and its fit without each of `folds`.

    `losses(outputs, rows)` says how badly each held-out document was answered.
    """
    rows = np.concatenate(folds)
    tried: list[tuple[Recipe, list[Fit]]] = []
    for family in families:
        by_fold = [training.fit(family, goals.without(fold), _TOLERANCE) for fold in folds]
        tried += [(recipe, [fits[n] for fits in by_fold]) for n, recipe in enumerate(family)]
    held_out = (
        np.concatenate([fit.outputs[fold] for fit, fold in zip(fits, folds, strict=True)])
        for _, fits in tried
    )
    loss = np.array([losses(outputs, rows) for outputs in held_out])
    shares, gains = goals.shares[rows], loss[0] - loss
    lead = np.average(gains, axis=1, weights=shares)
    variance = np.average((gains - lead[:, None]) ** 2, axis=1, weights=shares)
    return tried[int(np.argmax(lead - _CLEAR_LEAD * np.sqrt(variance / shares.sum())))]


def log_losses(scores: Array, codes: Array, shares: Array) -> Array:
    """Each document's, once the scores are calibrated."""
    (slope,), offsets = fit_combination(scores[:, :, None], codes, shares)
    return np.asarray(-log_softmax(slope * scores + offsets)[np.arange(len(codes)), codes])
