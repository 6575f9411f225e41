"""The part of a view that is learned from training data: which columns count, and how much."""

from typing import TypedDict

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from .batch import Array, Matrix

MIN_DOCUMENTS = 2


class Weighting(TypedDict):
    columns: Array
    scale: Array
    centre: Array  # empty for counts, which must stay sparse


def fit_weighting(features: Matrix, *, idf: bool = True) -> Weighting:
    """Keep the n-grams that several documents hold, with their idf; standardise dense columns."""
    documents, width = features.shape
    if not sparse.issparse(features):
        scale = 1 / (features.std(axis=0) + 1e-6)
        return Weighting(columns=np.arange(width), scale=scale, centre=features.mean(axis=0))
    frequency = np.bincount(features.indices)
    columns = np.flatnonzero(frequency >= MIN_DOCUMENTS).astype(np.int32)
    scale = 1 + idf * np.log((1 + documents) / (1 + frequency[columns]), dtype=np.float32)
    return Weighting(columns=columns, scale=scale, centre=np.empty(0))


def weigh(features: Matrix, weighting: Weighting) -> Matrix:
    """Rows of unit length: sublinear tf-idf of counts, standard scores of anything else."""
    if not sparse.issparse(features):
        rows = (features - weighting["centre"]) * weighting["scale"]
        return rows / (row_norms(rows)[:, None] + 1e-9)
    rows = features[:, weighting["columns"]]
    rows.data = 1 + np.log(rows.data, dtype=np.float32)
    return rescale(rows, weighting["scale"])


def rescale(rows: Matrix, scale: Array) -> Matrix:
    """Multiply sparse columns by `scale`, in place, and bring each row back to unit length."""
    rows.data *= scale.take(rows.indices)
    rows.data /= np.repeat(row_norms(rows), np.diff(rows.indptr))
    return rows


def relevance(rows: Matrix, targets: Array) -> Array:
    """How many standard errors each sparse column's correlation with the targets is from zero."""
    documents = rows.shape[0]
    centred = (targets - targets.mean(axis=0)).astype(np.float32)
    sums = rows.T @ np.column_stack([np.ones(documents, np.float32), centred])
    squares = np.bincount(rows.indices, rows.data**2, rows.shape[1])
    spread = np.sqrt(np.maximum(squares - sums[:, 0] ** 2 / documents, 0) / documents) + 1e-4
    z = np.linalg.norm(sums[:, 1:], axis=1) / (np.linalg.norm(centred) + 1e-9) / spread
    return np.asarray(z, dtype=np.float32)
