"""Where an export's text came from, as far as a published file may say."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from sqlalchemy import select

from ..database import Database
from ..database.crawl_state import completeness
from ..database.schema import authors
from ..database.sources import CRAWL, UNNAMED
from ..documents.scope import Scope
from .contents import SideContents
from .shape import Shape

_HOST = re.compile(r"(?<!\S)(?!robots\.txt)\S*\w(?:\.|:/*)[\w\[]\S*\w")


def applied_options(scope: Scope, shape: Shape) -> dict[str, Any]:
    """The options as they applied, defaults settled."""
    return asdict(scope.applied) | {
        "train_topics": shape.train_topics,
        "sides_from_earlier_release": bool(shape.splits_from),
        "annotate": shape.annotate,
    }


def count_unknown_authors(db: Database, scope: Scope, sides: Collection[SideContents]) -> int:
    """How many of the authors are only rows of a file, so that several may be one person."""
    unnamed = select(authors.c.pseudonym).where(
        authors.c.source_id.in_(scope.sources.values()), authors.c.network == UNNAMED
    )
    with db.read() as connection:
        names = set(connection.scalars(unnamed))
    return sum(len(side.authors & names) for side in sides)


def crawl_state(
    db: Database, scope: Scope, sides: Collection[SideContents]
) -> dict[str, Any] | None:
    """How complete the crawl is, if the export draws on it."""
    if CRAWL not in scope.sources:
        return None
    with db.read() as connection:
        state = completeness(connection)
    if not state:
        return state
    ended: Counter[str] = Counter()
    for reason, count in state["forums_ended"].items():
        ended[_without_hosts(reason)] += count
    return state | {
        "forums_ended": dict(ended),
        "options": _true_of(state["options"], sides),
        "forums": _without_addresses(state.get("forums", [])),
    }


def _true_of(options: Mapping[str, Any], sides: Collection[SideContents]) -> dict[str, Any]:
    """The latest run's limits, lowered to admit what earlier runs stored under looser ones."""
    written = {
        "min_age": [age.low for side in sides for age in side.ages],
        "min_words": [words for side in sides for words in side.shortest_posts],
    }
    return {name: min([value, *written.get(name, ())]) for name, value in options.items()}


def _without_addresses(forums: Collection[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Only a forum that never gave text keeps its address, for it leads to no author.

    They are ordered by size, since the order of their addresses would be a clue.
    """
    shown = [
        {
            **forum,
            "address": None if forum["gave_text"] else forum["address"],
            "note": forum["note"] and _without_hosts(forum["note"]),
        }
        for forum in forums
    ]
    return sorted(shown, key=lambda forum: (-forum["stored"], str(forum)))


def _without_hosts(reason: str) -> str:
    """A reason may tell where a forum has moved to."""
    return _HOST.sub("another address", reason)
