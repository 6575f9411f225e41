"""`profile eval --paper`: a paper's experiment, on the corpus in the database."""

from collections.abc import Sequence
from dataclasses import replace

from corpus.database import Database
from corpus.errors import CorpusError
from corpus.selection import Selection

from .design import CV, DEFAULT_DESIGN, Design
from .planning import task_of
from .report import Evaluation
from .run import conclude


def evaluate_paper(
    db: Database,
    selection: Selection,
    design: Design = DEFAULT_DESIGN,
    *,
    models: Sequence[str] = (),
    encoder: str | None = None,
) -> Evaluation:
    """The tables of the age paper or the irony paper. `models` are added to the paper's own.

    print(evaluate_paper(db, Selection(task="irony", sources=("pan",))))
    """
    if design.train_sources or design.test_sources or design.recalibrate:
        raise CorpusError(
            "--paper has its own method. Leave out --train, --test and --recalibrate, and name "
            "the corpus with --source."
        )
    design.check(selection)
    selection = replace(selection, task=task_of(db, selection, design), keep_stated_ages=True)
    if selection.task == "age" and not (design.split or design.sets_folds):
        from .age_paper import replicate
    elif selection.task == "irony" and design.splits("irony") == [CV]:
        from .irony_paper import replicate
    else:
        raise CorpusError(
            "--paper is for --task age, on its own splits, or --task irony, by cross-validation. "
            "Name one of them, and leave out --split."
        )
    results, tables, notes = replicate(db, selection, design, models, encoder)
    return replace(conclude(results, selection, design, encoder, notes), paper_tables=tables)
