"""The part of a view that is learned from training data: which columns count, and how much."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypedDict

import numpy as np
from scipy import sparse

from .batch import Array, Matrix

# Entries worked on at a time. Temporary arrays of this size stay in the processor's cache.
_CHUNK = 1 << 16
_SUBLINEAR = 1 + np.log(np.arange(1 << 16).clip(1), dtype=np.float32)


class Weighting(TypedDict):
    columns: Array
    scale: Array
    centre: Array  # empty for counts, which must stay sparse


def fit_weighting(features: Matrix, shares: Array | None = None) -> Weighting:
    """Keep the n-grams that several documents hold, with their idf; standardise dense columns.

    With each document's share of its author, an n-gram needs more than one author's worth.
    """
    documents, width = features.shape
    if not sparse.issparse(features):
        scale = 1 / (features.std(axis=0) + 1e-6)
        return Weighting(columns=np.arange(width), scale=scale, centre=features.mean(axis=0))
    held = _with_data(features, np.ones(features.nnz, np.float32)).T
    frequency = held @ np.ones(documents, np.float32)
    support = frequency if shares is None else held @ shares.astype(np.float32)
    columns = np.flatnonzero(support > 1.001).astype(np.int32)
    scale = 1 + np.log((1 + documents) / (1 + frequency[columns]), dtype=np.float32)
    return Weighting(columns=columns, scale=scale, centre=np.empty(0))


def weigh(features: Matrix, weighting: Weighting) -> Matrix:
    """Rows of unit length: sublinear tf-idf of counts, standard scores of anything else."""
    if not sparse.issparse(features):
        rows = (features - weighting["centre"]) * weighting["scale"]
        return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
    rows = sublinear(features, weighting["columns"])
    for entries, sizes in _row_chunks(rows):
        values = rows.data[entries]
        values *= weighting["scale"].take(rows.indices[entries])
        norms = np.sqrt(np.add.reduceat(values**2, np.cumsum(sizes) - sizes))
        values /= np.repeat(norms, sizes)
    return rows


def sublinear(counts: Matrix, columns: Array) -> Matrix:
    """One plus the logarithm of the counts in `columns`."""
    places = np.zeros(counts.shape[1], np.int32)
    places[columns] = np.arange(1, len(columns) + 1)
    indices, data = np.empty(counts.nnz, np.int32), np.empty(counts.nnz, np.float32)
    for start in range(0, counts.nnz, _CHUNK):
        entries = slice(start, start + _CHUNK)
        place = places.take(counts.indices[entries])
        indices[entries] = place - 1
        data[entries] = _SUBLINEAR.take(counts.data[entries]) * (place > 0)
    rows = sparse.csr_array((data, indices, counts.indptr.copy()), (counts.shape[0], len(columns)))
    rows.eliminate_zeros()  # with them go the other columns, which have the place -1 until here
    return rows


def squared(rows: Matrix) -> Matrix:
    return _with_data(rows, rows.data**2) if sparse.issparse(rows) else rows**2


def relevance(
    rows: Matrix, squares: Matrix, norms: Array, targets: Array, shares: Array, scale: Array
) -> Array:
    """How many standard errors each column's correlation with the targets is from zero.

    That is for `rows * scale / norms`, each row counting as its share of an author.
    """
    authors = shares.sum()
    centred = targets - np.average(targets, axis=0, weights=shares)
    factors = np.column_stack([np.ones(len(shares)), centred]) * (shares / norms)[:, None]
    sums = rows.T @ factors.astype(np.float32)
    square_sums = squares.T @ (shares / norms**2).astype(np.float32)
    spread = np.sqrt(np.maximum(square_sums - sums[:, 0] ** 2 / authors, 0) / authors)
    spread += 1e-4 / scale
    covariance = np.sqrt(np.einsum("ij,ij->i", sums[:, 1:], sums[:, 1:]))
    z = covariance / (np.sqrt(shares @ (centred**2).sum(axis=1)) + 1e-9) / spread
    return np.asarray(z, dtype=np.float32)


def _with_data(rows: Matrix, data: Array) -> Matrix:
    return sparse.csr_array((data, rows.indices, rows.indptr), rows.shape)


def _row_chunks(rows: Matrix) -> Iterator[tuple[slice, Array]]:
    """The entries of a few whole rows at a time, and how many each row has. None is empty."""
    ends = np.unique(rows.indptr)
    cuts = np.unique([*np.searchsorted(ends, range(0, rows.nnz, _CHUNK)), len(ends) - 1])
    for first, last in pairwise(cuts):
        yield slice(ends[first], ends[last]), np.diff(ends[first : last + 1])
