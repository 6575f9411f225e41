"""Logistic regression with a slope for each kind of evidence, and an offset for each class."""

import numpy as np

from ..features.batch import Array

_LEAST_SLOPE = 0.01  # a model that did no better than chance still ranks its answers
_MANY_CLASSES = 10
_MOST_STEPS = 100


def log_softmax(logits: Array) -> Array:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))


def fit_combination(
    evidence: Array, codes: Array, shares: Array, shrinkage: float = 0
) -> tuple[Array, Array]:
    """The slopes and offsets, for evidence by document, class and kind, by Newton's method.

    So few parameters fit well on a small sample. Slopes are positive, so they never turn a
    model's answers around, unless there are so many that they need `shrinkage` towards zero.
    """
    _, classes, kinds = evidence.shape
    evidence = evidence - evidence.mean(axis=1, keepdims=True)
    spreads = evidence.std(axis=(0, 1))
    spreads[spreads < 1e-6] = 1
    evidence, targets = evidence / spreads, _softened(codes, classes, shares)
    penalty = np.r_[np.full(kinds, shrinkage), np.zeros(classes)]
    least = np.r_[np.full(kinds, -np.inf if shrinkage else _LEAST_SLOPE), np.full(classes, -np.inf)]

    def log_chances(parameters: Array) -> Array:
        return log_softmax(np.tensordot(evidence, parameters[:kinds], 1) + parameters[kinds:])

    def loss(parameters: Array) -> float:
        return float(penalty @ parameters**2 - (targets * log_chances(parameters)).sum())

    best = np.r_[np.zeros(kinds), np.log(targets.sum(axis=0) / shares.sum())].clip(least)
    for _ in range(_MOST_STEPS):
        gradient, hessian = _derivatives(evidence, np.exp(log_chances(best)), targets)
        gradient, hessian = gradient + 2 * penalty * best, hessian + np.diag(2 * penalty + 1e-6)
        free, step = (best > least) | (gradient < 0), np.zeros(len(best))
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        if step @ gradient < 1e-6:
            break
        before = loss(best)
        while loss((best - step).clip(least)) > before:
            step /= 2
        best = (best - step).clip(least)
    return best[:kinds] / spreads, best[kinds:]


def _softened(codes: Array, classes: int, shares: Array) -> Array:
    """As in Platt's method, so that a small separable sample does not give certainty.

    It adds a document to each class, but less to many, or intervals of years would be too wide.
    """
    added = min(1, _MANY_CLASSES / classes) ** 2
    soft = np.eye(classes)[codes] * shares.sum() + added
    return np.asarray(soft / soft.sum(axis=1, keepdims=True) * shares[:, None])


def _derivatives(evidence: Array, chances: Array, targets: Array) -> tuple[Array, Array]:
    """The gradient and the Hessian of the log loss, for the slopes and then the offsets."""
    expected = chances * targets.sum(axis=1, keepdims=True)
    errors = expected - targets
    centred = evidence - chances[:, None] @ evidence
    weighed = centred * expected[:, :, None]
    of_slopes, mixed = np.tensordot(weighed, centred, ((0, 1), (0, 1))), weighed.sum(axis=0)
    of_offsets = np.diag(expected.sum(axis=0)) - expected.T @ chances
    gradient = np.r_[np.tensordot(errors, evidence), errors.sum(axis=0)]
    return gradient, np.block([[of_slopes, mixed.T], [mixed, of_offsets]])
