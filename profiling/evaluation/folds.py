"""Fitting a model on each fold's training side, and asking it about the test side."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from corpus.compute.parallel import spread

from ..features.batch import Batch
from ..models import make_model
from ..models.calibration import fit_calibration, inner_folds
from ..models.estimator import Estimator
from .answers import Answers, Indexes, Reply
from .estimators import Model, ask_estimator, class_reply, seeded
from .experiment import Experiment

# torch fills the cores, or the GPU, by itself, and has one random generator for all threads.
ONE_AT_A_TIME = frozenset({"finetune"})

_WORDS_WORTH_PROCESSES = 1_000_000  # in the training sides of all folds
_WORDS_AT_ONCE = 12_000_000  # in those being fitted: about 1.5 GB, however many cores there are


class _Fold(NamedTuple):
    train: Indexes
    truth: NDArray[Any]  # of the training side: class names, or numbers
    test: Indexes
    classes: tuple[str, ...]


def run_folds(
    experiments: Sequence[Experiment],
    model: Model,
    encoder: str | None = None,
    *,
    probabilities: bool = False,
) -> list[Answers]:
    """The answers of a model, given by its name or as an estimator, in each experiment.

    The experiments have one batch, so their folds share the cores, and features, which learn
    nothing, are computed once.
    """
    first = experiments[0]
    folds = [fold for experiment in experiments for fold in _folds(experiment)]
    if isinstance(model, str):
        ours = make_model(model, first.task, first.seed, encoder)
        replies = _run_ours(model, ours.set_params(calibrate=probabilities), first.batch, folds)
    elif isinstance(model, Estimator):
        ours = model.clone().set_params(calibrate=probabilities)
        replies = _run_ours(type(model).__name__.lower(), ours, first.batch, folds)
    else:
        replies = _run_theirs(seeded(model, first.seed), first.batch, folds)
    unread = iter(replies)
    return [e.answers(list(islice(unread, len(e.folds)))) for e in experiments]


def recalibrated(answers: Answers, seed: int) -> Answers:
    """The answers, each decided anew by a calibration fitted on other authors' answers."""
    authors = np.unique(answers.author, return_inverse=True)[1]
    predicted = answers.predicted.copy()
    shares = np.full(answers.scores.shape, np.nan)
    for others, rows in inner_folds(answers.truth, authors, seed):
        slope, offsets = fit_calibration(answers.scores[others], answers.truth[others])
        shares[rows] = softmax(slope * answers.scores[rows] + offsets, axis=1)
        predicted[rows] = shares[rows].argmax(axis=1)
    return replace(answers, predicted=predicted, probabilities=shares)


def _folds(experiment: Experiment) -> list[_Fold]:
    labels, classes = experiment.labels, experiment.classes
    truth = np.asarray(classes)[labels] if classes else labels
    return [
        _Fold(np.asarray(fold.train), truth[fold.train], np.asarray(fold.test), classes)
        for fold in experiment.folds
    ]


def _run_ours(name: str, model: Model, batch: Batch, folds: Sequence[_Fold]) -> list[Reply]:
    ask = partial(_ask_ours, model, model.prepare(batch))
    threads = name not in ONE_AT_A_TIME and len(folds) > 1
    at_once = max(2, _WORDS_AT_ONCE // max(*_training_words(batch, folds), 1))
    with threadpool_limits(1 if threads else None, user_api="blas"):
        return list(
            spread(
                ask, folds, f"Folds of {name}", processes=False, threads=threads, at_once=at_once
            )
        )


def _run_theirs(estimator: Model, batch: Batch, folds: Sequence[_Fold]) -> list[Reply]:
    """Not in threads: most vectorizers hold the GIL, and LIBLINEAR has one random generator."""
    large = sum(_training_words(batch, folds)) > _WORDS_WORTH_PROCESSES
    ask = partial(_ask_theirs, estimator, [document.text for document in batch])
    return list(spread(ask, folds, "Folds", processes=large))


def _training_words(batch: Batch, folds: Sequence[_Fold]) -> list[int]:
    words = np.array([document.words for document in batch])
    return [int(words[fold.train].sum()) for fold in folds]


def _ask_ours(model: Model, batch: Batch, fold: _Fold) -> Reply:
    fitted, test = model.clone().fit(batch.take(fold.train), fold.truth), batch.take(fold.test)
    if not fold.classes:
        quantiles = fitted.quantiles(test)
        return Reply(quantiles[:, 1], quantiles)
    scores = fitted.scores(test)
    shares = fitted.probabilities(scores, test) if fitted.is_calibrated else None
    return class_reply(fitted.choose(scores), scores, shares, fitted.classes_, fold.classes)


def _ask_theirs(estimator: Model, texts: Sequence[str], fold: _Fold) -> Reply:
    train, test = ([texts[row] for row in side] for side in (fold.train, fold.test))
    return ask_estimator(estimator, train, fold.truth, test, fold.classes)
