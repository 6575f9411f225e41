"""The task that a selection comes to on a database."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, select

from ..database.schema import authors, forums, metadata, posts
from ..database.sources import choose_sources
from ..errors import CorpusError
from ..selection import Selection
from ..tasks import TASKS, Task, task_named
from .labels import label_units


class SettledTask(NamedTuple):
    """A selection's task, with the sources and labels that decided it."""

    task: Task | None  # with the unit that its labels have here; None without any labels
    sources: dict[str, int]  # name to id
    label_units: dict[str, str]

    def require_task(self) -> Task:
        if self.task:
            return self.task
        raise CorpusError(
            "These posts have no labels to learn. Import a file with an age, gender, topic or "
            "irony column or with --label, run `corpus tag-topics`, or label posts with "
            "`corpus label sample`."
        )


def settle_task(connection: Connection, selection: Selection) -> SettledTask:
    """The task named, else the first that the sources have labels for. No text is read."""
    sources = choose_sources(connection, selection.sources)
    units = label_units(connection, sources.values())
    task = _choose_task(connection, sources.values(), units, selection.task)
    return SettledTask(task, sources, units)


def _choose_task(
    connection: Connection, source_ids: Collection[int], units: Mapping[str, str], asked: str | None
) -> Task | None:
    known = dict.fromkeys([*TASKS, *units])
    if asked and not (asked := asked.strip().lower()):  # A blank name is no task.
        return None
    if asked and asked not in known:
        raise CorpusError(
            f"There is no task {asked!r}. Choose from {', '.join(known)}, or import that label "
            f"with `corpus import FILE --label {asked}=HEADER`."
        )
    for task in map(task_named, [asked] if asked else known):
        if task.name in units:
            return replace(task, unit=units[task.name])
        if _has_column(connection, source_ids, task):
            return task
    if asked:
        raise CorpusError(
            f"These posts have no {asked} labels. {task.way_to_label} Or choose another --task."
        )
    return None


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
