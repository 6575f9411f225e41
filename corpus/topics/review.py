"""The sheet on which a person checks the forums' topics."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Row, select, update

from ..database import Database
from ..database.schema import forums, sources
from ..errors import CorpusError
from ..output.files import SHEETS, check_target
from ..output.spreadsheets import write_sheet
from ..output.staging import staged
from ..readers.tables import read_table
from ..selection import MIXED_TOPIC
from .decisions import MODEL, USER
from .tagging import ForumTopic
from .taxonomy import load_taxonomy, topic_name

_HEADER = ("forum", "topic", "runner_up", "confidence", "decided_by", "evidence", "name", "id")

Forum = Row[*tuple[Any, ...]]


def write_review(
    db: Database, tagged: Sequence[ForumTopic], path: Path, *, overwrite: bool = False
) -> None:
    """Write a CSV or .xlsx sheet of the forums, the least certain first."""
    check_target(path, SHEETS, overwrite=overwrite)
    rows = [
        (
            *(forum.forum, forum.topic, forum.runner_up, forum.confidence, forum.decided_by),
            *(", ".join(forum.evidence), forum.name, _sheet_id(db, forum.id)),
        )
        for forum in sorted(tagged, key=lambda forum: forum.confidence)
    ]
    with staged(path, overwrite=overwrite) as draft:
        write_sheet(draft, _HEADER, rows)


def apply_review(db: Database, path: Path, *, taxonomy: Path | None = None) -> list[str]:
    """Store each row's topic as the user's decision, all rows or none; return the sources.

    An empty topic leaves the forum to the model.
    """
    rows = list(read_table(path, ["topic"]))
    if not rows:
        raise CorpusError(f"{path} lists no forum. Write a sheet with --review FILE.")
    names = [MIXED_TOPIC, *(topic.name for topic in load_taxonomy(taxonomy))]
    with db.write() as connection:
        stored = connection.execute(
            select(forums, sources.c.name.label("source")).join(sources)
        ).all()
        known = {topic_name(name): name for name in [*(f.topic for f in stored if f.topic), *names]}
        decisions = _decisions(path, rows, _by_handle(db, stored), known)
        reviewed = [forum for forum in stored if forum.id in decisions]
        for forum in reviewed:
            if change := _change(forum, decisions[forum.id]):
                connection.execute(update(forums).where(forums.c.id == forum.id).values(change))
    return sorted({forum.source for forum in reviewed})


def _sheet_id(db: Database, forum_id: int) -> str:
    """Spreadsheets rewrite a forum called 007 or 1-2, but leave this alone."""
    return f"f{db.key.digest(f'forum {forum_id}') % 2**40:010x}"


def _by_handle(db: Database, stored: Sequence[Forum]) -> dict[str, list[Forum]]:
    found = defaultdict(list)
    for forum in stored:
        found[_sheet_id(db, forum.id)].append(forum)
        found[forum.address.lower().rstrip("/")].append(forum)
    return found


def _decisions(
    path: Path,
    rows: Sequence[tuple[int, Mapping[str, str]]],
    handles: Mapping[str, Sequence[Forum]],
    known: Mapping[str, str],
) -> dict[int, str | None]:
    decisions: dict[int, str | None] = {}
    for line, row in rows:
        place = f"{path}, line {line}"
        forum = _forum(place, row, handles)
        typed = topic_name(row.get("topic", ""))
        if typed and typed not in known:
            raise CorpusError(
                f"{place}: {row['topic']!r} is not a topic. Add it to a taxonomy and pass that "
                f"with --taxonomy, or choose among: {', '.join(sorted(known.values()))}."
            )
        topic = (
            forum.topic if typed and typed == topic_name(forum.topic or "") else known.get(typed)
        )
        if decisions.setdefault(forum.id, topic) != topic:
            raise CorpusError(f"{place}: {forum.address} has another topic above. Keep one row.")
    return decisions


def _forum(place: str, row: Mapping[str, str], handles: Mapping[str, Sequence[Forum]]) -> Forum:
    for column in ("id", "forum"):
        found = handles.get(row.get(column, "").strip().lower().rstrip("/"), ())
        if len(found) == 1:
            return found[0]
    raise CorpusError(
        f"{place}: {row.get('forum', '')!r} names {'several forums' if found else 'no forum'} in "
        "this database. Keep the forum and id columns as --review wrote them, and check --db."
    )


def _change(forum: Forum, topic: str | None) -> dict[str, object]:
    if topic is None:
        return {"topic": None, "decided_by": None} if forum.decided_by == USER else {}
    if topic == forum.topic and forum.decided_by != MODEL:
        return {}
    evidence = forum.evidence if topic == forum.topic else []
    settled = dict.fromkeys(("confidence", "runner_up"))
    return {"topic": topic, "decided_by": USER, "evidence": evidence, **settled}
