"""How unevenly authors write, and how far a topic gives age away."""

from collections import Counter
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np


@dataclass(frozen=True)
class Concentration:
    """What the 1% of authors with most posts wrote. That is one author at least."""

    authors: int
    share_of_posts: float
    share_of_words: float
    curve: list[float]  # the share of posts by the top 0%, 1%, ... 100%


@dataclass(frozen=True)
class Association:
    """Between topic and age class, over the authors who have both."""

    authors: int
    cramers_v: float  # from 0, unrelated, to 1
    guess_by_topic: float  # the share in the commonest class of their topic
    guess_majority: float  # the share in the commonest class of all


def concentration(outputs: Counter[tuple[int, int]]) -> Concentration:
    """`outputs` counts the authors with each number of posts and words."""
    if not outputs:
        return Concentration(0, 0.0, 0.0, [])
    ranked = sorted(outputs, reverse=True)
    each = np.repeat(ranked, [outputs[output] for output in ranked], axis=0)
    running = np.vstack([[0, 0], each.cumsum(axis=0)])
    shares = (running / running[-1].clip(1)).round(4)
    tops = [ceil(len(each) * percent / 100) for percent in range(101)]
    posts, words = shares[tops[1]].tolist()
    return Concentration(tops[1], posts, words, shares[tops, 0].tolist())


def association(cells: Counter[tuple[str, str]]) -> Association | None:
    """`cells` counts the authors of each topic and class. None with too few to compare."""
    topics, classes = {topic for topic, _ in cells}, {age for _, age in cells}
    total = cells.total()
    if min(len(topics), len(classes)) < 2 or total <= max(len(topics), len(classes)):
        return None
    seen = np.array([[cells[topic, age] for age in sorted(classes)] for topic in sorted(topics)])
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / total
    # Less what chance gives a table of this size, or every small corpus would look confounded.
    rows, columns = len(topics) - 1, len(classes) - 1
    phi_squared = ((seen - expected) ** 2 / expected).sum() / total - rows * columns / (total - 1)
    freedom = min(size - size**2 / (total - 1) for size in (rows, columns))
    return Association(
        authors=total,
        cramers_v=round(sqrt(max(phi_squared, 0) / freedom), 4),
        guess_by_topic=round(float(seen.max(axis=1).sum() / total), 4),
        guess_majority=round(float(seen.sum(axis=0).max() / total), 4),
    )
