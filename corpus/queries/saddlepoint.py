"""The far tail of a sum of few, skewed addends, where the normal curve fails."""

import numpy as np
from scipy import special

from .index.layout import Floats, Numbers

_NEWTON_STEPS = 50
_CLOSE_ENOUGH = 0.01


def upper_tail(z: Floats, sums: Numbers, values: Floats, chances: Floats) -> Floats:
    """P(S > z) for sums S of mean 0 and variance 1, by Barndorff-Nielsen's formula.

    Each column of `values` and `chances` is the distribution of one addend, and `sums` says of
    which sum. Whatever variance the addends leave is taken as normal.
    """

    def total(addends: Floats) -> Floats:
        return np.asarray(np.bincount(sums, addends, len(z)), float)

    normal_part = (1 - total((chances * values**2).sum(axis=0))).clip(1e-3)
    values = np.where(chances > 0, values, 0)
    t, low, high = z.copy(), np.zeros_like(z), z / normal_part
    p, unsolved = np.ones_like(z), np.ones(len(z), bool)
    for _ in range(_NEWTON_STEPS):
        highest = values.max(axis=0)  # taken out of the exponent, which would overflow
        tilted = chances * np.exp(t[sums] * (values - highest))
        mass = tilted.sum(axis=0)
        mean = (tilted * values).sum(axis=0) / mass
        spread = (tilted * values**2).sum(axis=0) / mass - mean**2
        cumulant = total(np.log(mass) + t[sums] * highest) + normal_part * t**2 / 2
        excess, curvature = total(mean) + normal_part * t - z, total(spread) + normal_part
        w, v = np.sqrt(2 * (t * z - cumulant).clip(1e-9)), t * np.sqrt(curvature)
        p[unsolved] = special.ndtr(-w - np.log(v / w) / w)[unsolved]
        unsolved &= np.abs(excess) > _CLOSE_ENOUGH * np.sqrt(curvature)
        if not unsolved.any():
            break
        low, high = np.where(excess < 0, t, low), np.where(excess > 0, t, high)
        step = t - excess / curvature
        t = np.where(unsolved, np.where((low < step) & (step <= high), step, (low + high) / 2), t)
        needed = unsolved[sums]
        sums, values, chances = (a.compress(needed, axis=-1) for a in (sums, values, chances))
    return p
