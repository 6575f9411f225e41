"""From scores to probabilities, using training data alone."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from ..features.batch import Array

_FOLDS = 3


def inner_folds(codes: Array, groups: Array, seed: int) -> Iterator[tuple[Array, Array]]:
    """Stratified (train, test) rows, with each author on one side and every class in training."""
    _, first_rows = np.unique(groups, return_index=True)
    shuffled = np.random.default_rng(seed).permutation(len(first_rows))
    by_class = np.lexsort((shuffled, codes[first_rows]))
    folds = (np.argsort(by_class) % _FOLDS)[groups]
    for fold in range(_FOLDS):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        if len(test) and set(codes[train]) == set(codes):
            yield train, test


def fit_calibration(scores: Array, codes: Array) -> tuple[float, Array]:
    """The slope and offsets for which `softmax(slope * scores + offsets)` fits the labels best."""
    documents, classes = scores.shape
    # As in Platt's method, softened targets keep a small separable sample from giving certainty.
    targets = (np.eye(classes)[codes] * documents + 1) / (documents + classes)
    spread = float((scores - scores.mean(axis=1, keepdims=True)).std()) or 1.0

    def loss(parameters: Array) -> tuple[float, Array]:
        log_p = log_softmax(parameters[0] * scores / spread + parameters[1:], axis=1)
        error = np.exp(log_p) - targets
        return -(targets * log_p).sum(), np.r_[(error * scores).sum() / spread, error.sum(axis=0)]

    bounds = [(0, None)] + [(None, None)] * classes
    best = minimize(loss, np.zeros(classes + 1), jac=True, bounds=bounds).x
    return float(best[0] / spread), best[1:]
