"""The part of a feature that is learned from training data: vocabulary, idf and scale."""

from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from .batch import Array, Matrix

MIN_DOCUMENTS = 2


class Weighting(TypedDict):
    columns: Array
    scale: Array


def fit_weighting(counts: Matrix) -> Weighting:
    """Keep the n-grams that several documents hold, each with its smoothed idf."""
    frequency = np.bincount(counts.indices, minlength=1)
    columns = np.flatnonzero(frequency >= MIN_DOCUMENTS).astype(np.int32)
    idf = 1 + np.log((1 + counts.shape[0]) / (1 + frequency[columns]))
    return Weighting(columns=columns, scale=idf.astype(np.float32))


def weigh(counts: Matrix, weighting: Weighting) -> Matrix:
    """Sublinear tf-idf, each row of unit length."""
    kept = counts[:, weighting["columns"]]
    kept.data = (1 + np.log(kept.data)) * weighting["scale"][kept.indices]
    return normalize(kept, copy=False) if kept.nnz else kept


def gram(rows: Matrix) -> Array:
    """All dot products of rows. Common columns go through BLAS, far faster than sparse code."""
    if not sparse.issparse(rows):
        return np.asarray(rows @ rows.T, dtype=np.float64)
    frequency = np.bincount(rows.indices, minlength=rows.shape[1])
    is_common = frequency > rows.shape[0] / 30
    rare, common = rows[:, np.flatnonzero(~is_common)], rows[:, np.flatnonzero(is_common)].toarray()
    return np.asarray((rare @ rare.T).toarray() + common @ common.T, dtype=np.float64)
