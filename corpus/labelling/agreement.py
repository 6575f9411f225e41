"""How far the people who labelled the same posts agree."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

from ..documents.labels import majority

Votes = Mapping[str, str]  # on one post, by labeller


@dataclass(frozen=True)
class Pair:
    labellers: tuple[str, str]
    posts: int
    observed: float
    cohen_kappa: float | None


@dataclass(frozen=True)
class Agreement:
    """Over the posts with two labels or more. A coefficient is None if no label ever differs."""

    posts: int
    ties: int  # posts without a majority, which are left without a label
    observed: float
    krippendorff_alpha: float | None
    pairs: list[Pair]


def agreement(posts: Collection[Votes]) -> Agreement | None:
    """None if no post has two labels."""
    shared = [votes for votes in posts if len(votes) > 1]
    if not shared:
        return None
    counts = [Counter(votes.values()) for votes in shared]
    overall = sum(counts, Counter[str]())
    observed = sum(_alike(given) * given.total() for given in counts) / overall.total()
    by_chance = _alike(overall)
    pairs = sorted({pair for votes in shared for pair in combinations(sorted(votes), 2)})
    return Agreement(
        posts=len(shared),
        ties=sum(majority(votes.values()) is None for votes in shared),
        observed=observed,
        krippendorff_alpha=_beyond_chance(observed, by_chance),
        pairs=[_pair(first, second, shared) for first, second in pairs],
    )


def _alike(values: Counter[str]) -> float:
    """The chance that two of these labels, drawn without replacement, are the same."""
    return sum(n * (n - 1) for n in values.values()) / (values.total() * (values.total() - 1))


def _pair(first: str, second: str, posts: Collection[Votes]) -> Pair:
    both = [(votes[first], votes[second]) for votes in posts if first in votes and second in votes]
    observed = float(mean(one == other for one, other in both))
    ones, others = (Counter(answers) for answers in zip(*both, strict=True))
    by_chance = sum(ones[value] * others[value] for value in ones) / len(both) ** 2
    return Pair((first, second), len(both), observed, _beyond_chance(observed, by_chance))


def _beyond_chance(observed: float, by_chance: float) -> float | None:
    return None if by_chance == 1 else (observed - by_chance) / (1 - by_chance)
