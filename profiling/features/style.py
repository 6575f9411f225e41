"""The irony paper's three representations of a profile, and how alike two profiles are."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from corpus.embeddings import embed
from corpus.errors import CorpusError
from corpus.selection import Document

from .batch import Array, Matrix

REPRESENTATIONS = ("SR", "PMR", "AWR")
VECTORS = 10

_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Semantic:
    """SR: the posts in ten runs, each the sum of its embeddings, at unit length.

    An author with fewer than ten posts has a vector for each, and zeros after them.
    """

    encoder: str
    name: str = "SR"

    def __call__(self, documents: Sequence[Document]) -> Array:
        embeddings = embed([post for d in documents for post in d.posts], self.encoder)
        ends = np.cumsum([len(document.posts) for document in documents])
        sums = [
            [run.sum(axis=0) for run in np.array_split(posts, VECTORS)]
            for posts in np.split(embeddings, ends[:-1])
        ]
        vectors = normalize(np.concatenate(sums))
        return np.asarray(vectors.reshape(len(documents), VECTORS, -1))


@dataclass(frozen=True)
class Punctuation:
    """PMR: how often each punctuation mark, symbol and emoji occurs."""

    name: str = "PMR"

    def __call__(self, documents: Sequence[Document]) -> Matrix:
        candidates = (re.findall(r"[^\w\s]|_", document.text) for document in documents)
        return _frequencies(
            [mark for mark in marks if unicodedata.category(mark)[0] in "PS"]
            for marks in candidates
        )


@dataclass(frozen=True)
class AuxiliaryWords:
    """AWR: how often each of the language's stop words occurs."""

    lang: str
    name: str = "AWR"

    def __call__(self, documents: Sequence[Document]) -> Matrix:
        auxiliary = stop_words(self.lang)
        words = (re.findall(r"\w+", document.text.lower()) for document in documents)
        return _frequencies([word for word in some if word in auxiliary] for some in words)


def stop_words(lang: str) -> frozenset[str]:
    """spaCy's list, which needs none of its models."""
    try:
        return frozenset(import_module(f"spacy.lang.{lang[:2]}.stop_words").STOP_WORDS)
    except ModuleNotFoundError:
        raise CorpusError(
            f"There is no list of stop words for the language {lang!r}. "
            "Choose another language with --lang, or another --model."
        ) from None


def similarities(first: Sequence[Matrix], second: Sequence[Matrix]) -> Array:
    """For each of `REPRESENTATIONS`, every profile of `first` against every one of `second`."""
    cosines = [(a @ b.T).toarray() for a, b in zip(first[1:], second[1:], strict=True)]
    return np.array([_semantic_similarities(first[0], second[0]), *cosines], dtype=np.float32)


def _frequencies(items: Iterable[list[str]]) -> Matrix:
    """Counts at unit length, so that a dot product is a cosine. Hashing needs no vocabulary."""
    hasher = FeatureHasher(1 << 22, input_type="string", alternate_sign=False, dtype=np.float32)
    return normalize(hasher.transform(items))


def _semantic_similarities(first: Array, second: Array) -> Array:
    """The mean cosine of two profiles' vectors, matched one to one, closest pair first."""
    first, second = _trimmed(first), _trimmed(second)
    flat = second.reshape(-1, second.shape[2])
    step = max(1, _CELLS_AT_ONCE // (first.shape[1] * len(flat)))
    rows = []
    for block in np.split(first, range(step, len(first), step)):
        ours = block.reshape(-1, block.shape[2])
        cosines = ours @ flat.T
        cosines[~ours.any(axis=1)] = cosines[:, ~flat.any(axis=1)] = -np.inf
        by_pair = cosines.reshape(*block.shape[:2], *second.shape[:2]).swapaxes(1, 2)
        rows.append(_match(by_pair.reshape(-1, *by_pair.shape[2:])).reshape(len(block), -1))
    return np.concatenate(rows)


def _trimmed(vectors: Array) -> Array:
    """Without the places that no profile fills: single posts then cost a hundredth."""
    return vectors[:, : max(1, vectors.any(axis=(0, 2)).sum())]


def _match(cosines: Array) -> Array:
    """Greedy matching in a stack of tables, all at once. A missing vector is minus infinity."""
    pairs, height, width = cosines.shape
    each, chosen = np.arange(pairs), []
    for _ in range(min(height, width)):
        row, column = np.divmod(cosines.reshape(pairs, -1).argmax(axis=1), width)
        chosen.append(cosines[each, row, column])
        cosines[each, row, :] = cosines[each, :, column] = -np.inf
    matched = np.isfinite(chosen)
    return np.asarray(np.where(matched, chosen, 0).sum(axis=0) / matched.sum(axis=0).clip(1))
