"""`profile train`: measure a model as `profile eval` does, fit it on all the data and save it."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from corpus.database import Database
from corpus.documents import count_authors
from corpus.errors import CorpusError
from corpus.forgetting.releases import begin_release, record_release
from corpus.output.staging import staged
from corpus.selection import MAX_WORDS, MIN_WORDS, Document, Selection
from corpus.text.language import UNDETERMINED

from .evaluation.answers import Answers
from .evaluation.dataset import settle_for_training
from .evaluation.design import CV, DEFAULT_DESIGN, GIVEN, Design
from .evaluation.experiment import Experiment, class_counts, counts_text
from .evaluation.folds import ONE_AT_A_TIME, recalibrated, run_folds
from .evaluation.planning import experiments_on, load_dataset
from .evaluation.results import Result, summarise
from .evaluation.run import check_models
from .features.batch import Batch
from .features.language import main_language
from .model_file import Card, TrainedModel, save_model
from .models import make_model, model_class
from .models.calibration import at_any_length, fit_calibration
from .prediction import source_digest

logger = logging.getLogger(__name__)

TRAIN_WORDS = 10_000  # of each author, unless that would pass the model's budget

# More held-out documents than this would add time, and little to the measurement.
_ENOUGH_HELD_OUT = 2000
# Fewer answers than this of either class do not amount to measuring a model.
_MIN_MEASURED = 10
_MARKERS = 50
_RARE_LANGUAGE = 0.05


def train(
    db: Database,
    out: Path | str,
    selection: Selection,
    design: Design = DEFAULT_DESIGN,
    *,
    model: str = "stack",
    encoder: str | None = None,
    overwrite: bool = False,
) -> TrainedModel:
    """Train `model` and save it at `out`.

    Its scores come from cross-validation, or from `design.test_sources`, which it then never
    trains on. Unless `selection.train_words` is set, it learns from as much of each author as
    its budget allows; 0 gives it one document each.

        train(db, Path("age.model"), Selection(task="age")).card.scores["accuracy"]
    """
    out = Path(out)
    if out.is_dir():
        raise CorpusError(f"{out} is a folder. Name a file, such as age.model.")
    design = _for_training(design)
    begin_release(db, out)
    with staged(out, overwrite=overwrite) as draft:
        dataset = load_dataset(db, _within_budget(db, selection, design, model), design)
        (experiment,), _ = experiments_on(dataset, design)
        check_models([model], [experiment], encoder)
        batch = _training_side(experiment)
        experiment = _shortened(experiment, model)
        (answers,) = run_folds([experiment], model, encoder)
        logger.info("Training %s on %s documents", model, f"{len(batch):,}")
        recalibrates = design.recalibrate or _tested_to_set_a_threshold(experiment)
        estimator = make_model(model, experiment.task, selection.seed, encoder)
        estimator.set_params(calibrate=not recalibrates).fit(batch, [d.label for d in batch])
        if recalibrates:
            _recalibrate(estimator, experiment, answers)
            answers = recalibrated(answers, selection.seed)
        (result,) = summarise(experiment, {model: answers})
        card = _card(estimator, batch, result, design, recalibrates, _measured_on(db, result))
        trained = TrainedModel(estimator, card)
        save_model(trained, draft)
        record_release(db, "model", out, (document.author for document in experiment.batch))
    return trained


def _for_training(design: Design) -> Design:
    if design.split not in (None, CV) or design.splits_from or design.curve or design.by:
        raise CorpusError(
            "Training measures a model by cross-validation, or on test sources. "
            "Other splits, curves and groups are for `profile eval`."
        )
    return design if design.train_sources else replace(design, split=CV)


def _within_budget(db: Database, selection: Selection, design: Design, model: str) -> Selection:
    """With several documents of each author, where one is only a sample of their text."""
    settled = settle_for_training(db, selection, design)
    task = settled.require_task()
    budget = model_class(model, task).word_budget
    whole = task.all_text or task.unit == "post" or design.train_sources or selection.max_words == 0
    if whole or selection.train_words is not None:
        return selection
    with db.read() as connection:
        authors = count_authors(connection, selection, settled)
    size = selection.max_words or MAX_WORDS
    documents = min(TRAIN_WORDS, budget // max(authors, 1)) // size
    return replace(selection, train_words=documents * size) if documents > 1 else selection


def _training_side(experiment: Experiment) -> Batch:
    rows = {row for fold in experiment.folds for row in fold.train}
    return experiment.batch.take(sorted(rows))


def _shortened(experiment: Experiment, model: str) -> Experiment:
    """With only the folds that are worth their time."""
    held_out = np.cumsum([len(fold.test) for fold in experiment.folds])
    needed = 1 if model in ONE_AT_A_TIME else int((held_out < _ENOUGH_HELD_OUT).sum()) + 1
    return replace(experiment, folds=experiment.folds[:needed])


def _tested_to_set_a_threshold(experiment: Experiment) -> bool:
    """Irony's scores rank on a new source, but only its own labels can say where irony starts."""
    from_sheets = any(experiment.documents[row].purpose for row in experiment.tested)
    return bool(experiment.task.scored_class) and (from_sheets or experiment.split == GIVEN)


def _recalibrate(estimator: Any, experiment: Experiment, answers: Answers) -> None:
    columns = [experiment.classes.index(name) for name in estimator.classes_]
    known = answers[np.isin(answers.truth, columns)]
    if len(set(known.truth)) < 2:
        tested = class_counts(experiment.documents[row] for row in experiment.tested)
        raise CorpusError(
            "Calibrating needs held-out documents of two classes, and there are "
            f"{counts_text(tested)}. Label more, or choose another --test."
        )
    codes = np.array([columns.index(truth) for truth in known.truth])
    estimator.calibration_ = at_any_length(*fit_calibration(known.scores[:, columns], codes))


def _card(
    estimator: Any,
    batch: Batch,
    result: Result,
    design: Design,
    recalibrates: bool,
    measured_on: int | None,
) -> Card:
    experiment, words = result.experiment, [document.words for document in batch]
    selection, first = experiment.selection, [document for document in batch if not document.extra]
    return Card(
        model=result.model,
        task=experiment.task.name,
        unit=experiment.task.unit,
        classes=[name for name in experiment.classes if name in estimator.classes_],
        languages=_languages(batch.documents),
        min_words=min(int(np.percentile(words, 5)), MIN_WORDS),
        max_words=selection.train_words or selection.max_words or 0,
        keep_stated_ages=selection.keep_stated_ages,
        placeholders=design.placeholders,
        encoder=estimator.encoder,
        data={
            "sources": dict(Counter(document.source for document in batch)),
            "documents": len(batch),
            "authors": len({document.author for document in batch}),
            "words": sum(words),
            "train_words": selection.train_words or 0,
            "classes": class_counts(first),
            "tested_on": _tested_on(result),
            "recalibrated": recalibrates,
        },
        scores=result.as_json(),
        measured_on=measured_on,
        markers={
            name: [marker._asdict() for marker in markers]
            for name, markers in estimator.explain(batch, _MARKERS).items()
        },
        forumcorpus=version("forumcorpus"),
    )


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
