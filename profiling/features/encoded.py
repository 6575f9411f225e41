"""What a frozen encoder makes of a document."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.selection import Document

from .batch import Array

_MOST_POSTS = 200
_DOCUMENTS_AT_ONCE = 2000


@dataclass(frozen=True)
class MeanEmbedding:
    """The mean vector of a document's first posts."""

    encoder: str
    layers: tuple[int, ...] = ()
    name = "embeddings"

    def __call__(self, documents: Sequence[Document]) -> Array:
        starts = range(0, len(documents), _DOCUMENTS_AT_ONCE)
        return np.vstack([self._means(documents[at : at + _DOCUMENTS_AT_ONCE]) for at in starts])

    def _means(self, documents: Sequence[Document]) -> Array:
        from corpus.embeddings import embed

        posts = [document.posts[:_MOST_POSTS] or ("",) for document in documents]
        vectors = embed([post for some in posts for post in some], self.encoder, self.layers)
        counts = np.array([len(some) for some in posts])
        sums = np.add.reduceat(vectors, np.cumsum(counts) - counts)
        return sums / counts[:, None].astype(np.float32)
