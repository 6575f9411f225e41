"""The documents of an evaluation, and what is settled about their sides."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select

from corpus.database import Database
from corpus.database.schema import authors, sources
from corpus.database.sources import UNNAMED
from corpus.documents import DocumentSet, Mode, SettledTask, settle_task
from corpus.errors import CorpusError
from corpus.selection import Document, Selection
from corpus.splits import Earlier, Split, given_split
from corpus.tasks import Task
from corpus.topics import topic_decisions

from ..features.batch import Batch
from .balancing import Stratum, balance
from .design import Design
from .experiment import Experiment

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Dataset:
    task: Task
    selection: Selection  # as it applied, with its defaults settled
    documents: Sequence[Document]
    splits: Sequence[str]
    sides: Split | None = None  # given by sources or by a release, and not ours to draw
    earlier: Earlier | None = None
    train_topics: Sequence[str] = ()
    topics: Mapping[str, Mapping[str, int]]  # each one's forums, by who decided their topic
    has_unknown_authors: bool  # from a file that names none, so that each row is taken for one
    strata: Sequence[Stratum] = ()
    notes: Sequence[str] = ()

    def experiment(self, split: str, batch: Batch, folds: Sequence[Split]) -> Experiment:
        return Experiment(
            task=self.task, selection=self.selection, split=split, batch=batch, folds=folds
        )

    def balanced(self, fields: Sequence[str]) -> "Dataset":
        sides = {n: rows for n, rows in self.sides.sides.items() if rows} if self.sides else {}
        within = sides or {"": list(range(len(self.documents)))}
        kept, strata = balance(self.documents, within, self.task, fields, self.selection.seed)
        moved = {row: place for place, row in enumerate(sorted(kept))}
        left = {n: [moved[r] for r in rows if r in moved] for n, rows in sides.items()}
        counted = {row for row, document in enumerate(self.documents) if not document.extra}
        note = f"--balance kept {len(kept & counted):,} of {len(counted):,} documents."
        return replace(
            self,
            documents=[self.documents[row] for row in moved],
            sides=self.sides and replace(self.sides, **left),  # type: ignore[arg-type]
            strata=strata,
            notes=[*self.notes, note],
        )


def from_database(db: Database, selection: Selection, design: Design) -> Dataset:
    settled = settle_for_training(db, selection, design)
    task = settled.require_task()
    named = (*selection.sources, *design.train_sources, *design.test_sources)
    selection = replace(selection, task=task.name, sources=named)
    if design.train_sources:  # `settled` has not seen the test sources' labels.
        drawn = DocumentSet(db, selection, Mode.GIVEN_SIDES, design.test_sources)
    else:
        drawn = DocumentSet(db, selection, Mode.SPLIT, settled=settled)
    with drawn:
        documents, applied = list(drawn.documents()), drawn.scope.applied
    _check_sources(documents, named, task)
    decisions = topic_decisions(db, applied.sources, (document.topic for document in documents))
    if warning := decisions.warning():
        logger.warning(warning)
    return Dataset(
        task=task,
        topics=decisions.summary(),
        has_unknown_authors=_has_unknown_authors(db, applied.sources),
        selection=replace(applied, age_classes=selection.age_classes or applied.age_classes),
        documents=documents,
        splits=design.splits(task),
        train_topics=design.train_topics,
        sides=given_split(documents, design.test_sources) if design.train_sources else None,
    )


def settle_for_training(db: Database, selection: Selection, design: Design) -> SettledTask:
    """The task named, else the first that the training sources have labels for."""
    training = replace(selection, sources=design.train_sources or selection.sources)
    with db.read() as connection:
        return settle_task(connection, training)


def _has_unknown_authors(db: Database, names: Collection[str]) -> bool:
    unknown = select(authors.c.id).join(sources).where(authors.c.network == UNNAMED)
    with db.read() as connection:
        return bool(connection.scalar(unknown.where(sources.c.name.in_(names)).limit(1)))


def _check_sources(documents: Collection[Document], named: Collection[str], task: Task) -> None:
    if idle := set(named) - {document.source for document in documents}:
        raise CorpusError(
            f"The source {min(idle)!r} gives no document here: it needs text of its own and "
            f"{task.name} labels. Sources that are used together need the same language (or "
            "--lang all) and labels of one kind, all on authors or all on posts. Leave it out."
        )
