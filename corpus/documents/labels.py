"""Stored labels, as the people who gave them decided."""

import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, Select, func, select

from ..database.schema import authors, labels
from ..database.sources import IMPORTED, UNNAMED
from ..errors import CorpusError
from ..tasks import Task, task_named

_IS_IMPORTED = labels.c.given_by == IMPORTED
_ALL_AGREE = func.min(labels.c.value) == func.max(labels.c.value)


def label_names(connection: Connection, source_ids: Collection[int]) -> list[str]:
    query = select(labels.c.task).join(authors).where(authors.c.source_id.in_(source_ids))
    return sorted(connection.scalars(query.distinct()))


def label_units(connection: Connection, source_ids: Collection[int]) -> dict[str, str]:
    """Whether each stored label, in order of name, belongs to an "author" or a "post"."""
    return {
        name: "post" if is_per_post(connection, source_ids, name) else "author"
        for name in label_names(connection, source_ids)
    }


def is_per_post(connection: Connection, source_ids: Collection[int], name: str) -> bool:
    """Whether the label stays with its posts. If all of each author's agree, it is the author's.

    A sheet asks about a post, and so does a file that names no authors.
    """
    given = _given(source_ids, name).with_only_columns(labels.c.author_id)
    about_posts = given.where(~_IS_IMPORTED | (authors.c.network == UNNAMED))
    differing = given.group_by(labels.c.author_id).having(~_ALL_AGREE)
    if connection.scalar(given.where(labels.c.post_id.is_(None)).limit(1)):
        return False
    return task_named(name).unit == "post" or any(
        connection.scalar(query.limit(1)) for query in (about_posts, differing)
    )


def refuse_mixed_units(connection: Connection, sources: Mapping[str, int], task: Task) -> None:
    """One source's labels on posts cannot be read as labels on authors, as another's are."""
    if task.read or task.unit == "post" or len(sources) == 1:
        return
    for name, source_id in sources.items():
        held = task.name in label_names(connection, [source_id])
        if held and is_per_post(connection, [source_id], task.name):
            raise CorpusError(
                f"In {name!r}, {task.name} is a label on posts, and in another source on authors. "
                "Sources that are used together need labels of one kind. Leave one out."
            )


class StoredLabels:
    """The majority's value of each label, by author or post id. A tie is no label.

    `units` are the sources' `label_units`, from a caller who has them already.
    """

    def __init__(
        self,
        connection: Connection,
        source_ids: Collection[int],
        units: Mapping[str, str] | None = None,
    ) -> None:
        if units is None:
            units = label_units(connection, source_ids)
        self.names = list(units)
        self.of_author: dict[int, dict[str, str]] = defaultdict(dict)
        self.of_post: dict[str, dict[int, str]] = {name: {} for name in self.names}
        self.purposes: dict[tuple[str, int | None], str] = {}
        for name, unit in units.items():
            self._read(connection, source_ids, name, unit)

    def about(self, author_id: int, post_id: int | None = None) -> dict[str, str]:
        """An author's labels, with those of one of their posts."""
        own = {name: given[post_id] for name, given in self.of_post.items() if post_id in given}
        return self.of_author.get(author_id, {}) | own

    def _read(
        self, connection: Connection, source_ids: Collection[int], name: str, unit: str
    ) -> None:
        given = _given(source_ids, name)
        if unit == "author":
            values = given.with_only_columns(labels.c.author_id, func.min(labels.c.value))
            agreed = values.where(_IS_IMPORTED).group_by(labels.c.author_id).having(_ALL_AGREE)
            for author_id, value in connection.execute(agreed):
                self.of_author[author_id][name] = value
            given = given.where(~_IS_IMPORTED)
        rows = connection.execute(given.order_by(labels.c.post_id))
        for post_id, group in groupby(rows, attrgetter("post_id")):
            votes = list(group)
            if value := majority(vote.value for vote in votes):
                self.of_post[name][post_id] = sys.intern(value)
                # A post that a score chose even once is no part of a random sample.
                if purpose := max(vote.purpose or "" for vote in votes):
                    self.purposes[name, post_id] = purpose


def _given(source_ids: Collection[int], name: str) -> Select[*tuple[Any, ...]]:
    in_sources = authors.c.source_id.in_(source_ids)
    return select(labels).join(authors).where(labels.c.task == name, in_sources)


def majority(votes: Iterable[str]) -> str | None:
    (value, count), *others = Counter(votes).most_common(2)
    return None if others and others[0][1] == count else value
