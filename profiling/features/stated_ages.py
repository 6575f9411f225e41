"""The ages that authors give for themselves. By default masking has removed them all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from corpus.ages import OLDEST, AgeRange
from corpus.masking import stated_ages
from corpus.selection import Document

from .batch import Array, Batch, Matrix


@dataclass(frozen=True)
class StatedAges:
    """The share of a document's stated ages that names each year."""

    name = "stated ages"

    def __call__(self, documents: Sequence[Document]) -> Matrix:
        shares = np.zeros((len(documents), OLDEST + 1), np.float32)
        for row, document in enumerate(documents):
            ages = [min(age, OLDEST) for post in document.posts for age in stated_ages(post)]
            for age in ages:
                shares[row, age] += 1 / len(ages)
        return sparse.csr_array(shares)


def stated_classes(batch: Batch, classes: Sequence[AgeRange]) -> Array:
    """For each document, the share of its stated ages that falls in each class."""
    within = [[c.low <= year <= c.high for c in classes] for year in range(OLDEST + 1)]
    return np.asarray(batch.features(StatedAges()) @ np.array(within, dtype=float))
