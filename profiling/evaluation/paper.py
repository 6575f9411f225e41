"""`profile eval --paper`: a paper's experiment, on the corpus in the database."""

from dataclasses import replace

from corpus.database import Database
from corpus.errors import CorpusError
from corpus.selection import Selection
from corpus.tasks import AGE, IRONY

from .dataset import settle_for_training
from .design import DEFAULT_DESIGN, Design
from .estimators import Models, by_name
from .report import Evaluation

_NOT_IN_THE_PAPERS = {
    "train_sources": "--train",
    "test_sources": "--test",
    "splits_from": "--splits-from",
    "recalibrate": "--recalibrate",
    "balance": "--balance",
    "curve": "--curve",
    "by": "--by",
}


def evaluate_paper(
    db: Database,
    selection: Selection,
    design: Design = DEFAULT_DESIGN,
    *,
    models: Models = (),
    encoder: str | None = None,
    probabilities: bool = False,
) -> Evaluation:
    """The tables of the age paper or the irony paper. `models` are added to the paper's own.

    print(evaluate_paper(db, Selection(task="irony", sources=("pan",))))
    """
    from . import age_paper, irony_paper

    if given := [option for name, option in _NOT_IN_THE_PAPERS.items() if getattr(design, name)]:
        raise CorpusError(
            f"--paper has its own method, on the corpus that --source names. Leave out "
            f"{' and '.join(given)}."
        )
    design.check(selection)
    papers = {AGE.name: age_paper.replicate, IRONY.name: irony_paper.replicate}
    task = settle_for_training(db, selection, design).require_task()
    if task.name not in papers:
        raise CorpusError("--paper is for --task age or --task irony. Name one of them.")
    selection = replace(selection, task=task.name, keep_stated_ages=True)
    return papers[task.name](db, selection, design, by_name(models), encoder, probabilities)
