"""Noticing that two sources hold the same people, who could then land on two sides.

Ids alone prove nothing, since many files number their authors from 1. But strangers who share an
id agree in age and gender only by chance. People who have another id in each source are missed.
"""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import combinations
from math import log
from operator import eq
from statistics import median_low
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, select

from ..database.schema import POST_IS_SHOWN, authors, forums, labels, posts
from ..database.sources import UNNAMED
from ..errors import CorpusError
from ..tasks import TOPIC, Task

logger = logging.getLogger(__name__)

_YEARS_APART = 3  # one person's ages in two sources
_MIN_KAPPA = 0.4
_MAX_CHANCE = 1e-4
_TELLING = 0.9  # a label on which strangers agree more often than this tells nothing

_Values = dict[str, Any]  # by author id
_Agree = Callable[[Any, Any], bool]
_Ages = tuple[int, int]


class _Agreement(NamedTuple):
    """How often a label is the same for the ids that two sources share."""

    share: float
    chance: float
    ids: int

    @property
    def kappa(self) -> float:
        return (self.share - self.chance) / (1 - self.chance)


def refuse_same_authors(
    connection: Connection, sources: Mapping[str, int], task: Task | None
) -> None:
    """Refuse two sources whose shared ids carry labels that agree far beyond chance."""
    for (name, source), (other_name, other) in combinations(sources.items(), 2):
        if _holds_export_of(connection, source, other) or _holds_export_of(
            connection, other, source
        ):
            raise CorpusError(
                f"One of {name} and {other_name} is an export of the other, so the same people "
                "would be both trained and tested on. Use only one of them."
            )
        shared = set(connection.scalars(_ids(source).intersect(_ids(other))))
        if not shared:
            continue
        ours, theirs = (_labels(connection, number, task) for number in (source, other))
        agreements = {
            label: agreement
            for label in ours
            if (agreement := _agreement(label, ours[label], theirs[label]))
            # One person's posts differ in topic and label, so those cannot prove them two.
            and (agreement.kappa >= _MIN_KAPPA or not _is_of_posts(label, task))
        }
        if not agreements:
            logger.warning(
                "%s and %s share %d author ids, and no label tells whether they are the same "
                "people. If they are, import both files into one source, with --append.",
                *(name, other_name, len(shared)),
            )
        elif _far_beyond_chance(list(agreements.values())):
            evidence = "; ".join(
                f"{label} agrees for {share:.0%}, and by chance would for {chance:.0%}"
                for label, (share, chance, _) in agreements.items()
            )
            raise CorpusError(
                f"{name} and {other_name} seem to hold the same people, who would be both trained "
                f"and tested on: they share {len(shared):,} author ids ({evidence}). Import both "
                "files into one source, with --append, and each author stays on one side. If "
                "they are different people, give one file other ids."
            )


def _ids(source: int) -> Select[Any]:
    named = (authors.c.network != UNNAMED) & ~authors.c.withdrawn
    return select(func.lower(authors.c.user_id)).where(authors.c.source_id == source, named)


def _holds_export_of(connection: Connection, source: int, other: int) -> bool:
    """Whether an author id is one of the other source's pseudonyms."""
    theirs = authors.alias()
    pseudonyms = select(theirs.c.pseudonym).where(theirs.c.source_id == other)
    return bool(connection.scalar(_ids(source).where(authors.c.user_id.in_(pseudonyms)).limit(1)))


def _labels(connection: Connection, source: int, task: Task | None) -> dict[str, _Values]:
    """Each author's commonest gender, age and label for the task."""
    with_posts = _ids(source).join_from(authors, posts).where(POST_IS_SHOWN)
    found = {
        "gender": _commonest(connection, _ids(source), authors.c.gender),
        "age": _commonest(connection, with_posts, posts.c.age_min, posts.c.age_max),
    }
    if task and task.column == TOPIC.column:
        on_forums = with_posts.join(forums, forums.c.id == posts.c.forum_id)
        found[task.name] = _commonest(connection, on_forums, forums.c.topic)
    elif task and not task.column:
        labelled = _ids(source).join_from(authors, labels).where(labels.c.task == task.name)
        found[task.name] = _commonest(connection, labelled, labels.c.value)
    return found


def _commonest(connection: Connection, ids: Select[Any], *columns: Any) -> _Values:
    counted = ids.add_columns(*columns).where(columns[0].is_not(None))
    counted = counted.group_by(authors.c.user_id, *columns).order_by(func.count(), *columns)
    return {user: tuple(value) for user, *value in connection.execute(counted)}


def _is_of_posts(label: str, task: Task | None) -> bool:
    return bool(task and label == task.name and (task.unit == "post" or label == TOPIC.name))


def _agreement(label: str, ours: _Values, theirs: _Values) -> _Agreement | None:
    """None where the label tells nothing."""
    if not (pairs := [(ours[user], theirs[user]) for user in ours.keys() & theirs.keys()]):
        return None
    agree: _Agree = eq
    if label == "age":
        pairs, agree = _as_of_one_year(pairs), _close_in_age
    if (chance := _by_chance(pairs, agree)) >= _TELLING:
        return None
    return _Agreement(sum(agree(*pair) for pair in pairs) / len(pairs), chance, len(pairs))


def _as_of_one_year(pairs: list[tuple[_Ages, _Ages]]) -> list[tuple[_Ages, _Ages]]:
    """Exact ages, less the years that typically lie between the sources, as in a follow-up."""
    if any(low != high for pair in pairs for low, high in pair):
        return pairs
    later = median_low(other - one for (one, _), (other, _) in pairs)
    return [(one, (other - later, other - later)) for one, (other, _) in pairs]


def _close_in_age(one: _Ages, other: _Ages) -> bool:
    """Two ranges must overlap. An exact age may have moved on between the sources."""
    gap = max(one[0], other[0]) - min(one[1], other[1])
    return gap <= (_YEARS_APART if one[0] == one[1] or other[0] == other[1] else 0)


def _by_chance(pairs: Sequence[tuple[Hashable, Hashable]], agree: _Agree) -> float:
    """How often the labels would agree if the ids were paired at random."""
    ours, theirs = (Counter(side) for side in zip(*pairs, strict=True))
    if agree is eq:
        agreeing = sum(count * theirs[value] for value, count in ours.items())
    else:
        agreeing = sum(m * n for a, m in ours.items() for b, n in theirs.items() if agree(a, b))
    return agreeing / len(pairs) ** 2


def _far_beyond_chance(agreements: Sequence[_Agreement]) -> bool:
    """Whether every label agrees well (Cohen's kappa), and luck could not explain it."""
    if any(agreement.kappa < _MIN_KAPPA for agreement in agreements):
        return False
    # Chernoff's bound on the tail of each binomial.
    surprise = sum(
        count * part * log(part / expected)
        for share, chance, count in agreements
        for part, expected in ((share, chance), (1 - share, 1 - chance))
        if part
    )
    return surprise > -log(_MAX_CHANCE)
