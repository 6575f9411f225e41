"""How sure a rate is, given that a few authors may have written most of its hits."""

from math import sqrt

from .index.layout import Floats

_Z = 1.959964


def rate_interval(hits: Floats, words: Floats, burst: float) -> tuple[float, float]:
    """A 95% interval for all the hits over all the words, from each author's.

    The variance is the jackknife's, leaving out one author at a time, and at least Poisson's. The
    limits are those of a gamma distribution, as for Fay and Feuer's standardised rates: the upper
    one allows for one more author like the keenest, or with a `burst` of hits if that is more.
    """
    total, size, authors = hits.sum(), words.sum(), len(hits)
    without_each = (total - hits) / (size - words).clip(1)
    variance = max((authors - 1) * without_each.var(), total / size**2)
    rate = total / size
    step = max(burst, (hits - rate * words).max()) / size
    lower = _gamma_quantile(rate, variance, -_student(authors - 1)) if total else 0.0
    return lower, _gamma_quantile(rate + step, variance + step**2, _student(authors - 1))


def _student(freedom: int) -> float:
    """The 97.5th percentile of t, within 0.01 from four degrees. SciPy is slow to import."""
    return _Z + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3


def _gamma_quantile(mean: float, variance: float, z: float) -> float:
    """By Wilson and Hilferty's cube root."""
    spread = variance / mean**2 / 9
    return float(mean * max(1 - spread + z * sqrt(spread), 0) ** 3)
