"""Read a linear model's weights back as the n-grams that mark each class."""

from collections.abc import Mapping

import numpy as np

from ..features.batch import Array, Batch
from ..features.ngrams import Ngrams
from .base import Marker

# An n-gram of very few authors says little about a class, and could point to a person.
MIN_AUTHORS = 3
_SAMPLE = 5000


def markers(
    batch: Batch, classes: Array, weights: Mapping[Ngrams, tuple[Array, Array]], top: int
) -> dict[str, list[Marker]]:
    """The `top` n-grams of each class, given each view's columns and their weights by class."""
    sample = batch.take(np.unique(batch.groups(), return_index=True)[1][:_SAMPLE])
    found: dict[str, list[Marker]] = {str(label): [] for label in classes}
    for view, (columns, by_class) in weights.items():
        authors = np.bincount(sample.features(view)[:, columns].indices, minlength=len(columns))
        shared = np.flatnonzero(authors >= MIN_AUTHORS)
        best = shared[np.argsort(-by_class[shared], axis=0)[:top]]
        spelled = view.spell(set(columns[best].flat), sample)
        for code, label in enumerate(found):
            found[label] += [
                Marker(view.name, spelled[columns[row]], float(by_class[row, code]))
                for row in best[:, code]
                if by_class[row, code] > 0
            ]
    return {label: sorted(some, key=lambda m: -m.weight)[:top] for label, some in found.items()}
