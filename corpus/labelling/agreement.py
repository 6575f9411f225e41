"""How far the people who labelled the same posts agree."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import mean

Votes = Mapping[str, bool]  # on one post, by labeller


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
    counts = [(sum(votes.values()), len(votes)) for votes in shared]
    all_yes, total = sum(yes for yes, _ in counts), sum(given for _, given in counts)
    observed = 1 - sum(2 * yes * (given - yes) / (given - 1) for yes, given in counts) / total
    by_chance = 1 - 2 * all_yes * (total - all_yes) / (total * (total - 1))
    pairs = sorted({pair for votes in shared for pair in combinations(sorted(votes), 2)})
    return Agreement(
        posts=len(shared),
        ties=sum(2 * yes == given for yes, given in counts),
        observed=observed,
        krippendorff_alpha=_beyond_chance(observed, by_chance),
        pairs=[_pair(first, second, shared) for first, second in pairs],
    )


def _pair(first: str, second: str, posts: Collection[Votes]) -> Pair:
    both = [(votes[first], votes[second]) for votes in posts if first in votes and second in votes]
    observed = float(mean(one == other for one, other in both))
    one_yes, other_yes = (mean(answers) for answers in zip(*both, strict=True))
    by_chance = one_yes * other_yes + (1 - one_yes) * (1 - other_yes)
    return Pair((first, second), len(both), observed, _beyond_chance(observed, by_chance))


def _beyond_chance(observed: float, by_chance: float) -> float | None:
    return None if by_chance == 1 else (observed - by_chance) / (1 - by_chance)
