"""Labelled documents, and the folds in which they are tested."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.errors import CorpusError
from corpus.selection import Document, Selection
from corpus.splits import Split
from corpus.tasks import Kind, Task

from ..features.batch import Batch
from .answers import Answers, Indexes, Reply
from .fields import in_order


@dataclass(frozen=True, kw_only=True, eq=False)
class Experiment:
    """Experiments that share a `batch` share its features. Validation sides are not used."""

    task: Task
    selection: Selection  # as it applied, with its defaults settled
    split: str
    batch: Batch
    folds: Sequence[Split]
    classes: tuple[str, ...] = ()  # by default those in the folds; a number has none

    def __post_init__(self) -> None:
        for fold in self.folds:
            training = class_counts(self.documents[row] for row in fold.train)
            if len(training) < 2 or not len(fold.test):
                raise CorpusError(
                    f"Too little to learn from and test on ({fold.name}): {counts_text(training)} "
                    f"for training, {len(fold.test)} for testing. Training needs two classes. "
                    "Collect or label more, or lower --min-words."
                )
        if not (self.classes or self.is_numeric):
            used = {row for fold in self.folds for row in (*fold.train, *fold.test)}
            names = {str(self.documents[row].label) for row in used}
            ordered = in_order(names) if self.task.kind is Kind.ORDERED else sorted(names)
            object.__setattr__(self, "classes", tuple(ordered))

    @property
    def documents(self) -> Sequence[Document]:
        return self.batch.documents

    @property
    def seed(self) -> int:
        return self.selection.seed

    @property
    def is_numeric(self) -> bool:
        return self.task.kind is Kind.NUMBER

    @cached_property
    def labels(self) -> NDArray[Any]:
        """Each document's number, or else its position in `classes` (-1 if it has none)."""
        if self.is_numeric:
            return np.array([document.label for document in self.documents], float)
        positions = {name: position for position, name in enumerate(self.classes)}
        return np.array([positions.get(str(document.label), -1) for document in self.documents])

    @cached_property
    def authors(self) -> Indexes:
        """A number for each document's author."""
        return self.batch.groups()

    @cached_property
    def tested(self) -> list[int]:
        """The rows that some fold tests."""
        return sorted({row for fold in self.folds for row in fold.test})

    def answers(self, replies: Sequence[Reply]) -> Answers:
        """A model's answers, from its reply on each fold's test side."""
        rows = np.concatenate([np.asarray(fold.test) for fold in self.folds])
        probabilities = [r.probabilities for r in replies if r.probabilities is not None]
        return Answers(
            document=rows,
            fold=np.repeat(np.arange(len(replies)), [len(fold.test) for fold in self.folds]),
            author=self.authors[rows],
            truth=self.labels[rows],
            predicted=np.concatenate([reply.predicted for reply in replies]),
            scores=np.concatenate([reply.scores for reply in replies]),
            probabilities=np.vstack(probabilities) if len(probabilities) == len(replies) else None,
        )


def class_counts(documents: Iterable[Document]) -> dict[str, int]:
    return dict(sorted(Counter(str(document.label) for document in documents).items()))


def counts_text(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} of {name}" for name, count in counts.items()) or "none"
