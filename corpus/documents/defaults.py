"""The task that a selection comes to on a database."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from sqlalchemy import Connection, select

from ..database import Database
from ..database.schema import authors, forums, metadata, posts
from ..database.sources import choose_sources
from ..errors import CorpusError
from ..selection import Selection
from ..tasks import TASKS, Task, task_named
from .labels import is_per_post, label_names


def task_of(db: Database, selection: Selection) -> Task | None:
    """The selection's task, with the unit that its labels have here. None without any labels."""
    with db.read() as connection:
        sources = choose_sources(connection, selection.sources)
        return choose_task(connection, sources.values(), selection.task)


def choose_task(
    connection: Connection, source_ids: Collection[int], name: str | None
) -> Task | None:
    stored = label_names(connection, source_ids)
    held = _labelled_tasks(connection, source_ids, stored)
    if not (name := name.strip().lower() if name else next(held, None)):
        return None
    if name not in (known := dict.fromkeys([*TASKS, *stored])):
        raise CorpusError(
            f"There is no task {name!r}. Choose from {', '.join(known)}, or import that label "
            f"with `corpus import FILE --label {name}=HEADER`."
        )
    task = task_named(name)
    if name in stored:
        return replace(task, unit="post" if is_per_post(connection, source_ids, name) else "author")
    if not _has_column(connection, source_ids, task):
        raise CorpusError(
            f"These posts have no {name} labels. {task.way_to_label} Or choose another --task."
        )
    return task


def _labelled_tasks(
    connection: Connection, source_ids: Collection[int], stored: Collection[str]
) -> Iterator[str]:
    for name in (*TASKS, *stored):
        if name in stored or _has_column(connection, source_ids, TASKS[name]):
            yield name


def _has_column(connection: Connection, source_ids: Collection[int], task: Task) -> bool:
    if not task.column:
        return False
    table, column = task.column.split(".")
    labelled = (
        select(authors.c.id)
        .select_from(authors.join(posts).outerjoin(forums, forums.c.id == posts.c.forum_id))
        .where(authors.c.source_id.in_(source_ids), metadata.tables[table].c[column].is_not(None))
    )
    return connection.scalar(labelled.limit(1)) is not None
