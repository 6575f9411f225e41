"""Fitting a model on each fold's training side, and asking it about the test side."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from corpus.compute.parallel import spread

from ..features.batch import Batch
from ..models import make_model
from ..models.base import TextClassifier
from ..models.calibration import fit_calibration, inner_folds
from .answers import Answers, Floats, Indexes
from .experiment import Experiment

logger = logging.getLogger(__name__)

# torch fills the cores, or the GPU, by itself, and has one random generator for all threads.
ONE_AT_A_TIME = frozenset({"finetune"})


def run_folds(experiment: Experiment, name: str, encoder: str | None = None) -> Answers:
    """The model's answers on every fold. Features, which learn nothing, are computed once."""
    description = f"Testing {name}, {experiment.split}"
    logger.info(description)
    model = make_model(name, experiment.task, experiment.seed, encoder).set_params(calibrate=False)
    batch = model.prepare(experiment.batch)
    sides = [(np.asarray(fold.train), np.asarray(fold.test)) for fold in experiment.folds]
    threads = len(sides) > 1 and name not in ONE_AT_A_TIME
    score = partial(_score_fold, model, batch, experiment.labels, experiment.classes)
    with threadpool_limits(1 if threads else None, user_api="blas"):
        scores = list(spread(score, sides, description, processes=False, threads=threads))
    return experiment.answers(scores)


def recalibrated(answers: Answers, seed: int) -> Answers:
    """The answers, each decided anew by a calibration fitted on other authors' answers."""
    authors = np.unique(answers.author, return_inverse=True)[1]
    predicted = answers.predicted.copy()
    for others, rows in inner_folds(answers.truth, authors, seed):
        slope, offsets = fit_calibration(answers.scores[others], answers.truth[others])
        predicted[rows] = (slope * answers.scores[rows] + offsets).argmax(axis=1)
    return replace(answers, predicted=predicted)


def _score_fold(
    model: TextClassifier,
    batch: Batch,
    labels: Indexes,
    classes: tuple[str, ...],
    sides: tuple[Indexes, Indexes],
) -> Floats:
    """A column for each of `classes`. One that training lacked scores below all the others."""
    train, test = sides
    fitted = clone(model).fit(batch.take(train), np.asarray(classes)[labels[train]])
    known = fitted.scores(batch.take(test))
    scores = np.tile(known.min(axis=1, keepdims=True) - 1, len(classes))
    scores[:, [classes.index(name) for name in fitted.classes_]] = known
    return scores
