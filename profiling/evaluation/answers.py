"""What a model said about documents that it was not trained on."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.intp]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Answers:
    """One row per test document and fold. Classes and authors are given by number."""

    document: Indexes
    fold: Indexes
    author: Indexes
    truth: Indexes
    predicted: Indexes
    scores: Floats  # a column per class; higher is likelier

    def __len__(self) -> int:
        return len(self.truth)

    def __getitem__(self, rows: NDArray[Any]) -> "Answers":
        return Answers(*(getattr(self, column.name)[rows] for column in fields(self)))

    @property
    def n_classes(self) -> int:
        return int(self.scores.shape[1])
