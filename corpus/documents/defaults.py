"""The sources and task of a selection that names none."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Select, select

from ..database import Database
from ..database.schema import authors, forums, labels, posts
from ..database.sources import choose_sources
from ..errors import CorpusError
from ..selection import Selection

# In the order of preference: the authors who have a label, and what to do if there are none.
_TASKS: dict[str, tuple[Select[Any], str]] = {
    "age": (
        select(authors.c.id).join(posts).where(posts.c.age_min.is_not(None)),
        "Import a file with an age column, or choose another --task.",
    ),
    "irony": (
        select(authors.c.id).join(labels).where(labels.c.task == "irony"),
        "Import a labelled set, or label posts with `corpus label sample`.",
    ),
    "gender": (
        select(authors.c.id).where(authors.c.gender.is_not(None)),
        "Import a file with a gender column, or choose another --task.",
    ),
    "topic": (
        select(authors.c.id)
        .select_from(authors.join(posts).join(forums, forums.c.id == posts.c.forum_id))
        .where(forums.c.topic.is_not(None)),
        "Run `corpus tag-topics` first.",
    ),
}


def resolve(db: Database, selection: Selection) -> Selection:
    """`selection` with its sources named, and its task too if they have any labels."""
    with db.read() as connection:
        sources = choose_sources(connection, selection.sources)
        held = (task for task in _TASKS if _has_labels(connection, sources.values(), task))
        return replace(selection, sources=tuple(sources), task=selection.task or next(held, None))


def require_labels(connection: Connection, source_ids: Collection[int], task: str) -> None:
    if not _has_labels(connection, source_ids, task):
        raise CorpusError(f"These posts have no {task} labels. {_TASKS[task][1]}")


def _has_labels(connection: Connection, source_ids: Collection[int], task: str) -> bool:
    labelled = _TASKS[task][0].where(authors.c.source_id.in_(source_ids))
    return connection.scalar(labelled.limit(1)) is not None
