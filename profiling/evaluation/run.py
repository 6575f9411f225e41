"""`profile eval`: every model in every experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from typing import Any

from corpus.database import Database
from corpus.selection import Selection
from corpus.text.parsing import require_model

from ..features.language import main_language
from ..models import model_class
from .answers import Answers
from .design import DEFAULT_DESIGN, Design
from .experiment import Experiment
from .folds import recalibrated, run_folds
from .planning import plan
from .report import Evaluation
from .results import Result, summarise

PARSING_MODELS = ("lexicon", "syntax", "all")

_DEFAULT_MODELS = {
    "age": ("majority", "topic-only", "ngram-svm", "stack"),
    "gender": ("majority", "topic-only", "ngram-svm", "stack"),
    "topic": ("majority", "ngram-svm", "stack"),
    "irony": ("majority", "habits", "ngram-svm", "stack"),
}
_FEW_AUTHORS = 30


def evaluate(
    db: Database,
    selection: Selection,
    design: Design = DEFAULT_DESIGN,
    *,
    models: Sequence[str] = (),
    encoder: str | None = None,
) -> Evaluation:
    """Train and test `models`: by default the task's baselines and `stack`.

    found = evaluate(db, Selection(task="age"), Design(split="cv"), models=["ngram-svm"])
    found.results[0].scores["macro_f1"]
    """
    experiments, notes = plan(db, selection, design)
    models = list(dict.fromkeys(models or _DEFAULT_MODELS[experiments[0].task]))
    check_models(models, experiments)
    answers = {
        (experiment.split, name): answer(experiment, name, design, encoder)
        for name in models
        for experiment in experiments
    }
    results = [
        result
        for experiment in experiments
        for result in summarise(experiment, {n: answers[experiment.split, n] for n in models})
    ]
    return conclude(results, selection, design, encoder, notes)


def check_models(models: Sequence[str], experiments: Sequence[Experiment]) -> None:
    """Refuse an unknown model or a missing parser before any model is trained."""
    for name in models:
        model_class(name)
        if name in PARSING_MODELS:
            require_model(main_language(experiments[0].documents))


def answer(experiment: Experiment, name: str, design: Design, encoder: str | None) -> Answers:
    answers = run_folds(experiment, name, encoder)
    return recalibrated(answers, experiment.seed) if design.recalibrate else answers


def conclude(
    results: list[Result],
    selection: Selection,
    design: Design,
    encoder: str | None,
    notes: Sequence[str],
) -> Evaluation:
    """The results with all that is needed to read and repeat them."""
    experiment = results[0].experiment
    sources = () if design.train_sources else sorted({d.source for d in experiment.documents})
    selection = replace(selection, task=experiment.task, sources=tuple(sources))
    settings: dict[str, Any] = asdict(selection) | asdict(design)
    settings |= {
        "splits_from": design.splits_from and str(design.splits_from),
        "encoder": encoder,
        "forumcorpus": version("forumcorpus"),
    }
    said = [*_setting_notes(selection, design), *notes, *_data_notes(results)]
    return Evaluation(results=results, settings=settings, notes=list(dict.fromkeys(said)))


def _setting_notes(selection: Selection, design: Design) -> Iterator[str]:
    if selection.sources:
        yield f"The documents are from {', '.join(selection.sources)}."
    if selection.keep_stated_ages:
        yield 'Stated ages ("ho 25 anni") were kept: they can give an age away.'
    elif selection.task == "age":
        yield 'Stated ages ("ho 25 anni") were masked; --keep-stated-ages keeps them.'
    if selection.keep_duplicates:
        yield "Repeated posts were kept, so the scores may be too high."
    if not design.placeholders:
        yield "Placeholders such as [URL] and #USER# were removed from the text."
    if design.recalibrate:
        yield "Each decision was recalibrated on the answers for other test authors."


def _data_notes(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        experiment = result.experiment
        if result.model == "topic-only" and not any(d.topic for d in experiment.documents):
            yield "No document has a topic, so topic-only equals majority. Run `corpus tag-topics`."
        if len(set(result.answers.author)) < _FEW_AUTHORS:
            yield (
                f"Some {experiment.split} scores rest on fewer than {_FEW_AUTHORS} authors: "
                "even their intervals are rough."
            )
        for fold in experiment.folds:
            untrained = set(experiment.labels[fold.test]) - set(experiment.labels[fold.train])
            if untrained:
                names = ", ".join(experiment.classes[code] for code in sorted(untrained))
                yield f"Training had no author of {names} ({fold.name}): those count as errors."
