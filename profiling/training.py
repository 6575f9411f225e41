"""`profile train`: measure a model, fit it on all the data, calibrate it and save it."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from corpus.database import Database
from corpus.errors import CorpusError
from corpus.forgetting.releases import record_release
from corpus.output.staging import staged
from corpus.selection import Document, Selection
from corpus.text.language import UNDETERMINED

from .evaluation.answers import Answers
from .evaluation.design import CV, DEFAULT_DESIGN, GIVEN, Design
from .evaluation.experiment import Experiment, class_counts, listed
from .evaluation.folds import ONE_AT_A_TIME, recalibrated, run_folds
from .evaluation.planning import plan
from .evaluation.results import Result, summarise
from .evaluation.run import check_models
from .features.batch import Batch
from .features.language import main_language
from .model_file import Card, TrainedModel, save_model
from .models import make_model
from .models.base import TextClassifier
from .models.calibration import fit_calibration
from .prediction import source_digest

logger = logging.getLogger(__name__)

# More held-out documents than this would add time, and little to the calibration.
_ENOUGH_HELD_OUT = 2000
# Fewer answers than this of either class do not amount to measuring a model.
_MIN_MEASURED = 10
_MARKERS = 50
_RARE_LANGUAGE = 0.05


def train(
    db: Database,
    out: Path,
    selection: Selection,
    design: Design = DEFAULT_DESIGN,
    *,
    model: str = "stack",
    encoder: str | None = None,
    overwrite: bool = False,
) -> TrainedModel:
    """Train `model` and save it at `out`.

    Its scores and calibration come from cross-validation, or from `design.test_sources`,
    which it then never trains on.

        train(db, Path("age.model"), Selection(task="age")).card.scores["accuracy"]
    """
    if out.is_dir():
        raise CorpusError(f"{out} is a folder. Name a file, such as age.model.")
    design = design if design.train_sources else replace(design, split=CV)
    with staged(out, overwrite=overwrite) as draft:
        (experiment,), _ = plan(db, selection, design)
        check_models([model], [experiment])
        experiment = _shortened(experiment, model)
        answers = run_folds(experiment, model, encoder)
        batch = experiment.batch
        if experiment.split == GIVEN:
            batch = batch.take(experiment.folds[0].train)
        logger.info("Training %s on %d documents", model, len(batch))
        estimator = make_model(model, experiment.task.name, selection.seed, encoder)
        estimator.set_params(calibrate=False).fit(batch, [document.label for document in batch])
        _calibrate(estimator, experiment, answers)
        (result,) = summarise(experiment, {model: recalibrated(answers, selection.seed)})
        card = _card(estimator, batch, result, selection, design, _measured_on(db, result))
        trained = TrainedModel(estimator, card)
        save_model(trained, draft)
        record_release(db, "model", out, (document.author for document in experiment.batch))
    return trained


def _card(
    estimator: TextClassifier,
    batch: Batch,
    result: Result,
    selection: Selection,
    design: Design,
    measured_on: int | None,
) -> Card:
    experiment, words = result.experiment, [document.words for document in batch]
    irony = experiment.task.name == "irony"
    return Card(
        model=result.model,
        task=experiment.task.name,
        unit="post" if irony and all(len(d.posts) == 1 for d in batch) else "author",
        classes=[name for name in experiment.classes if name in estimator.classes_],
        languages=_languages(batch.documents),
        min_words=min(int(np.percentile(words, 5)), Selection.min_words),
        max_words=0 if irony or experiment.split == GIVEN else selection.max_words,
        keep_stated_ages=selection.keep_stated_ages,
        placeholders=design.placeholders,
        encoder=estimator.encoder,
        data={
            "sources": dict(Counter(document.source for document in batch)),
            "documents": len(batch),
            "authors": len({document.author for document in batch}),
            "words": sum(words),
            "classes": class_counts(batch),
            "tested_on": _tested_on(result),
        },
        scores=result.as_json(),
        measured_on=measured_on,
        markers={
            name: [marker._asdict() for marker in markers]
            for name, markers in estimator.explain(batch, _MARKERS).items()
        },
        forumcorpus=version("forumcorpus"),
    )


def _shortened(experiment: Experiment, model: str) -> Experiment:
    """With only the folds that are worth their time."""
    held_out = np.cumsum([len(fold.test) for fold in experiment.folds])
    needed = 1 if model in ONE_AT_A_TIME else int((held_out < _ENOUGH_HELD_OUT).sum()) + 1
    return replace(experiment, folds=experiment.folds[:needed])


def _calibrate(estimator: TextClassifier, experiment: Experiment, answers: Answers) -> None:
    columns = [experiment.classes.index(name) for name in estimator.classes_]
    known = answers[np.isin(answers.truth, columns)]
    if len(set(known.truth)) < 2:
        tested = class_counts(experiment.documents[row] for row in np.unique(answers.document))
        raise CorpusError(
            f"Calibrating needs held-out documents of two classes, and there are {listed(tested)}. "
            "Label more, or choose another --test."
        )
    codes = np.array([columns.index(truth) for truth in known.truth])
    estimator.calibration_ = fit_calibration(known.scores[:, columns], codes)


def _languages(documents: Sequence[Document]) -> list[str]:
    counts = Counter(d.lang for d in documents if d.lang != UNDETERMINED)
    common = (lang for lang, n in counts.most_common() if n >= _RARE_LANGUAGE * counts.total())
    return list(common) or [main_language(documents)]


def _tested_on(result: Result) -> list[str]:
    return sorted({result.experiment.documents[row].source for row in result.answers.document})


def _measured_on(db: Database, result: Result) -> int | None:
    """The source of the held-out documents. Scores pooled over several measure none of them."""
    source, *others = _tested_on(result)
    enough = all(scores["support"] >= _MIN_MEASURED for scores in result.per_class.values())
    return source_digest(db, source) if enough and not others else None
