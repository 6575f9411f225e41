"""From scores to probabilities, for text of any length, using training data alone.

Evidence is an array by document, class and kind: a model's scores, and whatever else speaks.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias, TypedDict

import numpy as np

from ..features.batch import Array, Batch
from ..features.lengths import author_shares, is_short, joined, opening_lengths, openings
from .logistic import fit_combination

# Rows of the training data, and the evidence of a model that has not seen their authors.
HeldOut: TypeAlias = tuple[Array, Callable[[Batch], Array]]

_FEWEST_LONG = 30  # authors


class Calibration(TypedDict):
    """Slopes by kind of evidence and offsets by class, at each of some lengths."""

    lengths: Array  # in characters, rising
    slopes: Array
    offsets: Array


class _Answers(NamedTuple):
    evidence: Array
    codes: Array
    shares: Array
    lengths: Array


def inner_folds(
    codes: Array, groups: Array, seed: int, count: int = 3
) -> Iterator[tuple[Array, Array]]:
    """Stratified (train, test) rows, with each author on one side and every class in training."""
    _, first_rows = np.unique(groups, return_index=True)
    shuffled = np.random.default_rng(seed).permutation(len(first_rows))
    by_class = np.lexsort((shuffled, codes[first_rows]))
    folds = (np.argsort(by_class) % count)[groups]
    for code in np.unique(codes):
        if len(np.unique(folds[codes == code])) == 1:
            folds[np.isin(groups, groups[codes == code])] = -1  # training cannot spare them
    for fold in range(count):
        if (folds == fold).any():
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


def at_any_length(slopes: Array | float, offsets: Array) -> Calibration:
    return Calibration(lengths=np.ones(1), slopes=np.atleast_2d(slopes), offsets=offsets[None])


def calibrated(calibration: Calibration, evidence: Array, lengths: Array) -> Array:
    """Logits. Between two calibrated lengths a document gets a mix of both."""
    known = np.log1p(calibration["lengths"])
    mix = np.column_stack([np.interp(np.log1p(lengths), known, at) for at in np.eye(len(known))])
    weighed = np.einsum("dck,dk->dc", evidence, mix @ calibration["slopes"])
    return np.asarray(weighed + mix @ calibration["offsets"])


def calibrate(
    batch: Batch, codes: Array, held_out: Sequence[HeldOut], *, shrinkage: float = 0
) -> Calibration:
    """Fit the held-out documents as they are, their openings, and several of an author joined."""
    if len({code for rows, _ in held_out for code in codes[rows]}) < 2:
        return at_any_length(1.0, np.zeros(codes.max() + 1))

    def answers(reshape: Callable[[Batch, Array], tuple[Batch, Array]]) -> _Answers | None:
        parts = []
        for rows, evidence_of in held_out:
            documents, kept = reshape(batch.take(rows), codes[rows])
            if len(kept):
                shares = np.ones(len(kept)) if is_short(batch) else author_shares(documents)
                evidence = evidence_of(documents)
                parts.append((evidence, codes[rows[kept]], shares, documents.lengths()))
        return _Answers(*map(np.concatenate, zip(*parts, strict=True))) if parts else None

    usual = answers(lambda documents, _: (documents, np.arange(len(documents))))
    assert usual
    cut = (answers(partial(_openings, length)) for length in opening_lengths(batch))
    by_length = [(np.median(some.lengths), some) for some in (*cut, usual) if some]
    long = None if is_short(batch) else answers(joined)
    if long and len(long.codes) >= _FEWEST_LONG:
        # A few authors' worth of the usual answers keeps a class that has no long text possible.
        usual = usual._replace(shares=usual.shares * _FEWEST_LONG / usual.shares.sum())
        both = _Answers(*map(np.concatenate, zip(long, usual, strict=True)))
        by_length.append((np.median(long.lengths), both))
    by_length.sort(key=lambda pair: pair[0])
    fits = [fit_combination(a.evidence, a.codes, a.shares, shrinkage) for _, a in by_length]
    return Calibration(
        lengths=np.array([length for length, _ in by_length]),
        slopes=np.array([slopes for slopes, _ in fits]),
        offsets=np.array([offsets for _, offsets in fits]),
    )


def fit_calibration(scores: Array, codes: Array) -> tuple[float, Array]:
    """The slope and offsets for which `softmax(slope * scores + offsets)` fits the labels best."""
    (slope,), offsets = fit_combination(scores[:, :, None], codes, np.ones(len(codes)))
    return float(slope), offsets


def _openings(length: int, batch: Batch, codes: Array) -> tuple[Batch, Array]:
    return openings(batch, length)
