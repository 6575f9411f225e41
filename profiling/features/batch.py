"""Documents together with the features that have been computed for them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from corpus.errors import CorpusError
from corpus.selection import POST_SEPARATOR, Document

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a row per document: a NumPy array, or a SciPy CSR array of counts


class View(Protocol):
    """One way of turning a document into numbers, whatever the other documents are."""

    @property
    def name(self) -> str: ...

    def __call__(self, documents: Sequence[Document]) -> Matrix: ...


class Batch:
    """Documents that remember their features, and hand them on to the subsets taken from them."""

    def __init__(self, documents: Iterable[Document | str]) -> None:
        if isinstance(documents, str):
            raise CorpusError("A model takes a list of texts, not one text: write [text].")
        if hasattr(documents, "columns") or isinstance(documents, Mapping):
            raise CorpusError(
                'A model takes a list of texts, not a table: give one column, as in table["text"].'
            )
        self.documents = [_as_document(document) for document in documents]
        # A subset points into its parent's matrices: folds would otherwise each hold a copy.
        self._features: dict[View, tuple[Matrix, Array]] = {}

    @classmethod
    def of(cls, documents: Iterable[Document | str]) -> "Batch":
        return documents if isinstance(documents, Batch) else cls(documents)

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    def features(self, view: View) -> Matrix:
        if view not in self._features:
            self._features[view] = view(self.documents), np.arange(len(self))
        matrix, rows = self._features[view]
        return matrix if np.array_equal(rows, np.arange(matrix.shape[0])) else matrix[rows]

    def forget(self) -> None:
        """Free the memory of the features computed so far."""
        self._features = {}

    def take(self, rows: Sequence[int] | Array) -> "Batch":
        rows = np.asarray(rows, dtype=np.intp)
        if np.array_equal(rows, np.arange(len(self))):
            return self
        subset = Batch(self.documents[row] for row in rows)
        subset._features = {
            view: (matrix, own[rows]) for view, (matrix, own) in self._features.items()
        }
        return subset

    def lengths(self) -> Array:
        """Each document's characters, which unlike words can be counted in any script."""
        return np.array([len(document.text) for document in self], dtype=int)

    def groups(self) -> Array:
        """A number for each document's author. A document without one is its own author."""
        numbers: dict[str | int, int] = {}
        return np.array(
            [numbers.setdefault(d.author or row, len(numbers)) for row, d in enumerate(self)]
        )


def _as_document(document: Document | str) -> Document:
    if isinstance(document, Document):
        return document
    if isinstance(document, str):
        return Document(posts=tuple(document.split(POST_SEPARATOR)))
    raise CorpusError(f"A model takes texts or Documents, not {type(document).__name__}.")
