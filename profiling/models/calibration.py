"""From scores to probabilities, using training data alone."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ..features.batch import Array

_LEAST_SLOPE = 0.01  # a model that did no better than chance still ranks its answers


def inner_folds(
    codes: Array, groups: Array, seed: int, count: int = 3
) -> Iterator[tuple[Array, Array]]:
    """Stratified (train, test) rows, with each author on one side and every class in training."""
    _, first_rows = np.unique(groups, return_index=True)
    shuffled = np.random.default_rng(seed).permutation(len(first_rows))
    by_class = np.lexsort((shuffled, codes[first_rows]))
    folds = (np.argsort(by_class) % count)[groups]
    for code in np.unique(codes):
        if len(authors := np.unique(groups[codes == code])) == 1:
            folds[groups == authors] = -1  # a class's only author is never held out
    for fold in range(count):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if len(test) and set(codes[train]) == set(codes):
            yield train, test


def fit_calibration(scores: Array, codes: Array) -> tuple[float, Array]:
    """The slope and offsets for which `softmax(slope * scores + offsets)` fits the labels best."""
    (slope,), offsets = fit_combination([scores], codes)
    return float(slope), offsets


def fit_combination(evidence: Sequence[Array], codes: Array) -> tuple[Array, Array]:
    """Logistic regression with a positive slope for each table of scores, and an offset a class.

    So few parameters fit well on a small sample, and can never turn a model's answers around.
    """
    scores = np.dstack(evidence)
    documents, classes, tables = scores.shape
    spreads = (scores - scores.mean(axis=1, keepdims=True)).std(axis=(0, 1))
    spreads[spreads < 1e-6] = 1
    scores = scores / spreads
    # As in Platt's method, softened targets keep a small separable sample from giving certainty.
    targets = (np.eye(classes)[codes] * documents + 1) / (documents + classes)

    def loss(parameters: Array) -> tuple[float, Array]:
        log_p = log_softmax(scores @ parameters[:tables] + parameters[tables:], axis=1)
        error = np.exp(log_p) - targets
        return -(targets * log_p).sum(), np.r_[np.tensordot(error, scores), error.sum(axis=0)]

    bounds = [(_LEAST_SLOPE, None)] * tables + [(None, None)] * classes
    best = minimize(loss, np.zeros(tables + classes), jac=True, bounds=bounds).x
    return best[:tables] / spreads, best[tables:]
