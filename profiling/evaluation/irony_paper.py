"""The irony paper's Tables 1 and 2, from similarities that are computed once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean, stdev

import numpy as np

from corpus.database import Database
from corpus.errors import CorpusError
from corpus.output.tables import Table
from corpus.selection import Selection

from ..features.batch import Array
from ..features.language import main_language
from ..features.style import similarities
from ..models import style
from .answers import Reply
from .design import CV, Design
from .estimators import Model, by_name
from .experiment import Experiment
from .planning import experiments_on, load_dataset
from .report import Evaluation
from .results import Result, summarise
from .run import answer_all, check_models, conclude
from .tables import scores_table

_MODELS = {"style-knn": style.StyleKnn, "style-vote": style.StyleVote}


def replicate(
    db: Database,
    selection: Selection,
    design: Design,
    added: Mapping[str, Model],
    encoder: str | None,
    probabilities: bool,
) -> Evaluation:
    if design.split not in (None, CV) or design.sets_topics:
        raise CorpusError("The irony paper cross-validates. Leave out --split and the topics.")
    dataset = load_dataset(db, selection, design)
    (experiment,), notes = experiments_on(dataset, design)
    others = by_name(["majority", {name: added[name] for name in added if name not in _MODELS}])
    check_models(others.values(), [experiment])
    lang = main_language(experiment.documents)
    profiles = style.StyleKnn(encoder=encoder).profiles(experiment.batch, lang)
    alike = similarities(profiles, profiles)
    grids, rankings = zip(
        *(_fold(experiment, alike, np.asarray(f.train), f.test) for f in experiment.folds),
        strict=True,
    )
    theirs = answer_all([experiment], others, design, encoder, probabilities)[experiment]
    answers = {"majority": theirs["majority"]}
    for name, model in _MODELS.items():
        scores = (style.decide(g, r[: model.voters]) for g, r in zip(grids, rankings, strict=True))
        answers[name] = experiment.answers([Reply(some.argmax(axis=1), some) for some in scores])
    results = summarise(experiment, answers | theirs)
    notes.append(
        "The best cell of Table 1 is chosen on test folds, so it flatters. Report Table 2, "
        "where k and the combinations are chosen inside each training fold."
    )
    tables = [_table_1(experiment, grids), _table_2(results, rankings), scores_table(results)]
    return replace(conclude(results, dataset, design, encoder, notes), paper_tables=tables)


def _fold(
    experiment: Experiment, alike: Array, train: Array, test: Sequence[int]
) -> tuple[Array, list[style.Setting]]:
    """The test side's scores under every setting, and the settings as training ranks them."""
    codes, authors = experiment.labels[train], experiment.batch.groups()[train]
    rows = style.judged_rows(len(train), experiment.seed)
    ranking = style.best_settings(alike[:, train[rows]][:, :, train], rows, codes, authors)
    return style.grid(alike[:, test][:, :, train], codes), ranking


def _table_1(experiment: Experiment, grids: Sequence[Array]) -> Table:
    by_fold = [
        (grid.argmax(axis=3) == experiment.labels[fold.test]).mean(axis=2)
        for grid, fold in zip(grids, experiment.folds, strict=True)
    ]
    rows = zip(style.COMBINATION_NAMES, np.mean(by_fold, axis=0).tolist(), strict=True)
    return Table(
        f"Table 1. Mean accuracy over {len(grids)} folds, by representations and k",
        ["representations", *(f"k={k}" for k in style.KS)],
        [[name, *accuracies] for name, accuracies in rows],
    )


def _table_2(results: Sequence[Result], rankings: Sequence[Sequence[style.Setting]]) -> Table:
    accuracies = {r.model: [f["accuracy"] for f in r.folds] for r in results if r.model in _MODELS}
    chosen = [f"{style.COMBINATION_NAMES[c]} k={style.KS[k]}" for (c, k), *_ in rankings]
    return Table(
        "Table 2. Accuracy by fold: a single combination (style-knn) against a vote of three",
        ["model", *(f"fold {n + 1}" for n in range(len(rankings))), "mean", "sd"],
        [
            *([name, *some, fmean(some), stdev(some)] for name, some in accuracies.items()),
            ["style-knn chose", *chosen, "", ""],
        ],
    )
