"""Whether groups of authors differ in their rates of a word, within strata.

The statistic sums each author's rate times their group's score. Its null distribution is that of
dealing the groups anew among the authors of each stratum. For a word that few use, the normal
curve is far off in the tail that matters, so the tail is found by the saddlepoint method.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from .index.layout import Floats, Numbers
from .saddlepoint import upper_tail

# An author's rate counts up to this many times the typical rate of those who use the word.
CAP = 3.0
OUTCOME = np.dtype(
    [("row", "i4"), ("group", "i4"), ("rising", "?"), ("log_ratio", "f8"), ("p", "f8")]
)
# Above this p the normal curve will do: such a word is far from significant.
_TAIL_FROM = 0.1
# An author who can move the sum by fewer standard deviations is part of its normal bulk.
_NEGLIGIBLE = 0.02
_NUMBERS_AT_ONCE = 2_000_000


class Comparison:
    """Authors, each with a group, a stratum and a number of words.

    A contrast gives every group a score. Ordered groups have two: their ranks, up and down.
    Others have one each, which sets that group against the rest. Every stratum has two groups.
    """

    def __init__(self, groups: Numbers, strata: Numbers, words: Floats, *, ordered: bool) -> None:
        self._names, groups = np.unique(groups, return_inverse=True)
        self._strata, self._ordered = strata, ordered
        count = len(self._names)
        scores = np.stack([self._names, -self._names]) if ordered else np.eye(count)
        # Rates are weighted by length, but no author weighs over twice as much as the median one.
        self._scale = 1 / (words + np.median(words))
        self._weights = words * self._scale
        self._in_stratum, self._in_group = _membership(strata), _membership(groups)
        self._stratum_weights = self._weights @ self._in_stratum
        self._table = (self._in_stratum.T @ (self._in_group * self._weights[:, None])).toarray()
        # By weight, not by heads: a group that writes more has more of any word's users.
        shares = self._table / self._stratum_weights[:, None]
        means = scores @ shares.T
        self._leanings = scores.T[groups] - means.T[strata]

        # By contrast, stratum and distinct score: how likely a dealt author is to get that score.
        levels = np.array([np.unique(contrast) for contrast in scores])
        self._chances = shares @ (scores[:, :, None] == levels[:, None, :])
        centred = levels[:, None, :] - means[:, :, None]
        # Dealing without replacement spreads a little more than drawing with it.
        sizes = np.bincount(strata)[:, None]
        self._centred = centred * np.sqrt(sizes / (sizes - 1))
        self._variances = (self._centred**2 * self._chances).sum(axis=2)
        inflation = self._inflation()
        self._centred *= np.sqrt(inflation)[:, None, None]
        self._variances *= inflation[:, None]

    def test(self, hits: sparse.csr_array, rows: Numbers) -> NDArray[Any]:
        """An `OUTCOME` for each of these `rows` of `hits`, whose columns are the authors."""
        step = max(_NUMBERS_AT_ONCE // len(self._stratum_weights), 1)
        outcomes = np.zeros(len(rows), OUTCOME)
        outcomes["row"] = rows
        for start in range(0, len(rows), step):
            self._fill(outcomes[start : start + step], self._rates(hits[rows[start:][:step]]))
        return outcomes

    def _inflation(self) -> Floats:
        """For each contrast, how much dealing understates the variance if groups differ in length.

        A rate varies by its author's habit, and by chance, and each depends on length in its way.
        """
        noises = np.stack([self._weights**2, self._weights * self._scale])
        ratios = (noises @ self._leanings**2) / (noises @ self._variances.T[self._strata])
        return np.asarray(ratios.max(axis=0).clip(1))

    def _rates(self, hits: sparse.csr_array) -> sparse.csr_array:
        rates, users = hits.data * self._scale[hits.indices], np.diff(hits.indptr)
        typical = np.exp(np.add.reduceat(np.log(rates), hits.indptr[:-1]) / users)
        capped = np.minimum(rates, np.repeat(CAP * typical, users))
        return sparse.csr_array((capped, hits.indices, hits.indptr), hits.shape)

    def _fill(self, outcomes: NDArray[Any], rates: sparse.csr_array) -> None:
        strata = self._strata[rates.indices]

        def by_stratum(values: Floats) -> Floats:
            shape = rates.shape[0], len(self._stratum_weights)
            return np.asarray(sparse.csr_array((values, strata, rates.indptr), shape).toarray())

        means, squares = by_stratum(rates.data) / self._stratum_weights, by_stratum(rates.data**2)
        # Rounding leaves a trace where every author has the same rate.
        trace = 1e-10 * squares.sum(axis=1, keepdims=True)
        squares -= 2 * means * by_stratum(rates.data * self._weights[rates.indices])
        squares += means**2 * (self._weights**2 @ self._in_stratum)
        spreads = np.sqrt(squares.clip(0) @ self._variances.T + trace)
        sums = rates @ self._leanings
        best = (sums / spreads).argmax(axis=1)
        chosen, contrasts = (np.arange(len(best)), best), sums.shape[1]
        z = sums[chosen] / spreads[chosen]
        p = special.ndtr(-z)
        far = np.flatnonzero(p * contrasts < _TAIL_FROM)
        p[far] = self._tail(rates[far], means[far], best[far], z[far], spreads[chosen][far])
        outcomes["p"] = (p * contrasts).clip(np.finfo(float).tiny, 1)

        # For two groups this is Mantel and Haenszel's ratio. Half a hit keeps it finite.
        above = (rates @ self._leanings.clip(0))[chosen]
        half = np.abs(self._leanings).mean(axis=0)[best] * np.median(self._scale) / 2
        outcomes["log_ratio"] = np.log2((above + half) / ((above - sums[chosen]).clip(0) + half))
        outcomes["rising"] = best == 0
        outcomes["group"] = self._names[self._peak(rates, means, best) if self._ordered else best]

    def _peak(self, rates: sparse.csr_array, means: Floats, best: Numbers) -> Numbers:
        """Of the groups on the trend's high side, the one that most exceeds what its strata do."""
        observed = (rates @ self._in_group).toarray()
        excess = observed / (means @ self._table).clip(np.finfo(float).eps)
        high_side = (self._in_group.T @ (self._leanings * self._weights[:, None])).T[best] > 0
        return np.asarray((excess + excess.max() * (high_side & (observed > 0))).argmax(axis=1))

    def _tail(
        self, rates: sparse.csr_array, means: Floats, best: Numbers, z: Floats, spreads: Floats
    ) -> Floats:
        word = np.repeat(np.arange(len(z)), np.diff(rates.indptr))
        strata = self._strata[rates.indices]
        residuals = rates.data - means[word, strata] * self._weights[rates.indices]
        residuals /= spreads[word]
        reach = np.abs(self._centred).max(axis=2)[best[word], strata]
        heavy = np.abs(residuals) * reach > _NEGLIGIBLE
        place = best[word[heavy]], strata[heavy]
        values = self._centred[place] * residuals[heavy, None]
        return upper_tail(z, word[heavy], values.T.copy(), self._chances[place].T.copy())


def _membership(codes: Numbers) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))


def q_values(p: Floats, weights: Floats) -> Floats:
    """The lowest false discovery rate at which each test passes, by Benjamini and Hochberg.

    Each test's part of the rate is in proportion to its weight, which must not depend on groups.
    Ranks are lowered by a half. That costs a long list next to nothing, and halves the chance of
    a lone false keyword, which would otherwise be the full rate.
    """
    p = p * weights.sum() / (weights * len(p))
    order = p.argsort()[::-1]
    q = np.empty_like(p)
    q[order] = np.minimum.accumulate(p[order] * len(p) / (np.arange(len(p), 0, -1) - 0.5))
    return np.asarray(q.clip(max=1))
