"""`profile eval`: every model in every experiment."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from importlib.metadata import version
from typing import Any

from corpus.database import Database
from corpus.errors import CorpusError
from corpus.selection import Selection
from corpus.tasks import Task
from corpus.text.parsing import require_model

from ..features.language import main_language
from ..models import model_class
from ..models.estimator import Estimator
from ..models.exact_age import AgeRegressor
from ..models.recipes import NO_ENCODER, approach_for
from . import notes
from .answers import Answers
from .curves import Variant, variants
from .dataset import Dataset
from .design import DEFAULT_DESIGN, FOLDS, Design
from .estimators import Model, Models, by_name
from .experiment import Experiment
from .fields import AGE_BAND, in_order, values_of
from .folds import recalibrated, run_folds
from .planning import experiments_on, load_dataset
from .report import Evaluation
from .results import BASELINES, TEXTLESS, Part, Result, parts, summarise

PARSING_MODELS = ("lexicon", "syntax", "all")

_ENCODING_MODELS = ("stack", "style-knn", "style-vote", "finetune")
_UNKNOWN = "unknown"


def evaluate(
    db: Database | None,
    selection: Selection,
    design: Design = DEFAULT_DESIGN,
    *,
    models: Models = (),
    encoder: str | None = None,
    probabilities: bool = False,
) -> Evaluation:
    """Train and test `models`: by default the task's baselines and `stack`.

    A model is one of our names, or a scikit-learn estimator over strings under a name of yours.
    `probabilities` calibrates every model of ours, which takes three more fits for some. `db` may
    be None where `design.splits_from` is someone else's release.

        mine = make_pipeline(TfidfVectorizer(), LogisticRegression())
        found = evaluate(db, Selection(task="age"), models={"mine": mine, "stack": "stack"})
        found.results[0].scores["macro_f1"]
    """
    named = by_name(models)
    dataset = load_dataset(db, selection, design)
    experiments, plan_notes = experiments_on(dataset, design)
    named = named or by_name(approach_for(dataset.task).models)
    check_models(named.values(), experiments, encoder)
    by = dict.fromkeys([*design.by, *([AGE_BAND] if experiments[0].is_numeric else [])])
    groups = {(e, field): _groups(e, field) for e in experiments for field in by}
    curves = {(e, curve): variants(e, curve) for e in experiments for curve in design.curve}
    all_models = _comparators(named, dataset.task) | named
    answers = answer_all(experiments, all_models, design, encoder, probabilities)
    varied = [v.experiment for some in curves.values() for v in some if v.experiment not in answers]
    answers |= answer_all(varied, all_models, design, encoder)
    results = []
    for experiment in experiments:
        of_groups = {field: _parts(groups[experiment, field], answers) for field in by}
        of_curves = {curve: _parts(curves[experiment, curve], answers) for curve in design.curve}
        results += [
            replace(
                result,
                by={field: found[result.model] for field, found in of_groups.items()},
                curves={curve: found[result.model] for curve, found in of_curves.items()},
            )
            for result in summarise(experiment, answers[experiment], _baselines(all_models))
            if result.model in named
        ]
    return conclude(results, dataset, design, encoder, plan_notes)


def check_models(
    models: Collection[Model], experiments: Sequence[Experiment], encoder: str | None = None
) -> None:
    """Refuse an unknown model, a missing parser or an idle encoder before any model is trained."""
    task, is_numeric = experiments[0].task, experiments[0].is_numeric
    for model in models:
        if isinstance(model, Estimator) and isinstance(model, AgeRegressor) != is_numeric:
            raise CorpusError(
                f"{type(model).__name__} cannot predict {task.name}. Give the model's name, or "
                f"make it with make_model(NAME, {task.name!r})."
            )
    names = [model for model in models if isinstance(model, str)]
    for name in names:
        model_class(name, task)
        if name in PARSING_MODELS:
            require_model(main_language(experiments[0].documents))
    if encoder not in (None, NO_ENCODER) and not set(names) & set(_ENCODING_MODELS):
        raise CorpusError(f"--encoder is for {', '.join(_ENCODING_MODELS)}. Leave it out.")


def answer_all(
    experiments: Iterable[Experiment],
    models: Mapping[str, Model],
    design: Design,
    encoder: str | None,
    probabilities: bool = False,
) -> dict[Experiment, dict[str, Answers]]:
    """Each model's answers in each experiment. One model's features are in memory at a time."""
    on_batch = defaultdict(list)
    for experiment in experiments:
        on_batch[experiment.batch].append(experiment)
    found: dict[Experiment, dict[str, Answers]] = defaultdict(dict)
    for batch, some in on_batch.items():
        for name, model in models.items():
            replies = run_folds(some, model, encoder, probabilities=probabilities)
            for experiment, answers in zip(some, replies, strict=True):
                decided = recalibrated(answers, experiment.seed) if design.recalibrate else answers
                found[experiment][name] = decided
            if model not in PARSING_MODELS:  # These share theirs.
                batch.forget()
    return found


def conclude(
    results: list[Result],
    dataset: Dataset,
    design: Design,
    encoder: str | None,
    plan_notes: Sequence[str],
) -> Evaluation:
    """The results with all that is needed to read and repeat them."""
    selection = (
        replace(dataset.selection, sources=()) if design.train_sources else dataset.selection
    )
    settings: dict[str, Any] = asdict(selection) | asdict(design)
    settings |= {
        "folds": design.folds or FOLDS,
        "repeats": design.repeats or 1,
        "splits_from": design.splits_from and str(design.splits_from),
        "encoder": encoder,
        "topics_decided_by": dataset.topics,
        "forumcorpus": version("forumcorpus"),
    }
    merged = [
        *notes.on_settings(results[0], selection, design),
        *notes.on_dataset(dataset),
        *plan_notes,
        *notes.on_results(results),
    ]
    return Evaluation(
        results=results, settings=settings, notes=list(dict.fromkeys(merged)), strata=dataset.strata
    )


def _baselines(named: Mapping[str, Model]) -> list[str]:
    """Those that bear a baseline's name, and our baselines under a name of the user's."""
    return [name for name, model in named.items() if name in BASELINES or model in BASELINES]


def _comparators(named: Mapping[str, Model], task: Task) -> dict[str, Model]:
    """Baselines that cost nothing, for an estimator of the user's that has none beside it."""
    if _baselines(named) or all(isinstance(model, str) for model in named.values()):
        return {}
    return {name: name for name in approach_for(task).models if name in TEXTLESS}


def _groups(experiment: Experiment, field: str) -> list[Variant]:
    """The experiment's test rows, by their value of `field`."""
    tested = experiment.tested
    values = values_of([experiment.documents[row] for row in tested], field)
    rows = defaultdict(list)
    for row, value in zip(tested, values, strict=True):
        rows[value or _UNKNOWN].append(row)
    return [Variant(experiment, {value: rows[value] for value in in_order(rows)})]


def _parts(
    some: Collection[Variant], answers: Mapping[Experiment, Mapping[str, Answers]]
) -> dict[str, list[Part]]:
    by_model = defaultdict(list)
    for experiment, points in some:
        for value, rows in points.items():
            for name, part in parts(experiment, answers[experiment], value, rows).items():
                by_model[name].append(part)
    return by_model
