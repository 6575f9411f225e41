"""Labelled documents, and the folds in which they are tested."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpus.ages import AgeRange
from corpus.errors import CorpusError
from corpus.selection import Document
from corpus.splits import Split

from ..features.batch import Batch
from .answers import Answers, Floats, Indexes


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """Experiments that share a `batch` share its features. Validation sides are not used."""

    task: str
    split: str
    batch: Batch
    folds: Sequence[Split]
    seed: int

    def __post_init__(self) -> None:
        for fold in self.folds:
            training = class_counts(self.documents[row] for row in fold.train)
            if len(training) < 2 or not len(fold.test):
                raise CorpusError(
                    f"Too little to learn from and test on ({fold.name}): {listed(training)} for "
                    f"training, {len(fold.test)} for testing. Training needs two classes. "
                    "Collect or label more, or lower --min-words."
                )

    @property
    def documents(self) -> Sequence[Document]:
        return self.batch.documents

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """Ages run from young to old; of two classes, AUC treats both alike."""
        names = {str(document.label) for document in self.documents}
        return tuple(sorted(names, key=AgeRange.parse if self.task == "age" else str))

    @cached_property
    def labels(self) -> Indexes:
        """Each document's position in `classes`."""
        return np.array([self.classes.index(str(d.label)) for d in self.documents])

    def answers(self, scores: Sequence[Floats]) -> Answers:
        """A model's answers, from its scores on each fold's test side."""
        rows = np.concatenate([np.asarray(fold.test) for fold in self.folds])
        joined = np.concatenate(scores)
        return Answers(
            document=rows,
            fold=np.repeat(np.arange(len(scores)), [len(part) for part in scores]),
            author=self.batch.groups()[rows],
            truth=self.labels[rows],
            predicted=joined.argmax(axis=1),
            scores=joined,
        )


def class_counts(documents: Iterable[Document]) -> dict[str, int]:
    return dict(sorted(Counter(str(document.label) for document in documents).items()))


def listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} of {name}" for name, count in counts.items()) or "none"
