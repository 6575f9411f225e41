"""What a model said about documents that it was not trained on."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.intp]
Floats = NDArray[np.float64]


class Reply(NamedTuple):
    """A fitted model's answers on one test side, as in `Answers`."""

    predicted: NDArray[Any]
    scores: Floats
    probabilities: Floats | None = None


@dataclass(frozen=True)
class Answers:
    """One row per test document and fold. Classes and authors are given by number.

    `scores` has a column per class, and higher is likelier. Where a number is predicted, it has
    the start, middle and end of the 80% interval, or no column if the model gives none.
    """

    document: Indexes
    fold: Indexes
    author: Indexes
    truth: NDArray[Any]
    predicted: NDArray[Any]
    scores: Floats
    probabilities: Floats | None = None

    def __len__(self) -> int:
        return len(self.truth)

    def __getitem__(self, rows: NDArray[Any]) -> "Answers":
        columns = (getattr(self, column.name) for column in fields(self))
        taken: list[Any] = [None if column is None else column[rows] for column in columns]
        return Answers(*taken)

    def about(self, documents: Collection[int]) -> "Answers":
        return self[np.isin(self.document, list(documents))]

    @property
    def n_classes(self) -> int:
        return int(self.scores.shape[1])

    @property
    def n_authors(self) -> int:
        return len(np.unique(self.author))

    @property
    def n_documents(self) -> int:
        """Documents tested, however many times each."""
        return len(np.unique(self.document))
