"""Storing the labels from filled sheets."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, insert, select, update

from ..database import Database, batches
from ..database.schema import POST_IS_SHOWN, authors, labels, posts
from ..errors import CorpusError
from ..selection import require_several
from .agreement import Agreement, agreement
from .reading import read_answers
from .row_ids import SheetPost, fingerprint


@dataclass(frozen=True)
class Applied:
    """What became of the sheets' labels, and the agreement of all who have labelled its posts."""

    task: str
    labellers: list[str]
    added: int
    changed: int
    unchanged: int
    skipped: int  # on posts since edited, withdrawn or forgotten
    values: dict[str, int]  # so that a mistyped class is seen
    agreement: Agreement | None


def apply_sheets(db: Database, paths: Sequence[Path | str], by: Sequence[str] = ()) -> Applied:
    """Store every label, or none if a sheet has a fault. A person's new label replaces their old.

    A column `irony NAME` is that person's. A column `irony` belongs to the file's entry in `by`,
    or else to the file's name.
    """
    require_several("paths", paths)
    require_several("by", by)
    if not paths:
        raise CorpusError("Name at least one filled sheet.")
    answers = read_answers(db.key, list(map(Path, paths)), by)
    task, *others = sorted({post.task for post, _ in answers})
    if others:
        raise CorpusError(f"These sheets are for {task} and {others[0]}. Apply one task at a time.")
    outcomes: Counter[str] = Counter()
    with db.write() as connection:
        author_ids = _author_ids(connection, {post for post, _ in answers})
        votes = _votes(connection, task, [post.post_id for post in author_ids])
        held = connection.scalars(select(labels.c.value).where(labels.c.task == task).distinct())
        spellings = {_class_key(value): value for value in held}
        for (post, labeller), typed in answers.items():
            if post not in author_ids:
                outcomes["skipped"] += 1
                continue
            answer = spellings.setdefault(_class_key(typed), typed)
            label = {"post_id": post.post_id, "task": task, "given_by": labeller}
            earlier = votes[post.post_id].get(labeller)
            votes[post.post_id][labeller] = answer
            if earlier is None:
                details = {"author_id": author_ids[post], "purpose": post.purpose, "value": answer}
                connection.execute(insert(labels), label | details)
            elif earlier != answer:
                connection.execute(update(labels).filter_by(**label).values(value=answer))
            outcomes[{None: "added", answer: "unchanged"}.get(earlier, "changed")] += 1
    return Applied(
        task=task,
        labellers=sorted({labeller for _, labeller in answers}),
        **{name: outcomes[name] for name in ("added", "changed", "unchanged", "skipped")},
        values=dict(Counter(v for given in votes.values() for v in given.values()).most_common()),
        agreement=agreement(votes.values()),
    )


def _class_key(answer: str) -> str:
    """The same for a class however it was typed: `Più`, `PIÙ` and `più.`."""
    return unicodedata.normalize("NFKC", answer).casefold().removesuffix(".")


def _author_ids(connection: Connection, drawn: Collection[SheetPost]) -> dict[SheetPost, int]:
    """The author of each post that is still public."""
    query = select(*posts.c["id", "text_hash", "author_id"]).join_from(posts, authors)
    present = {
        (post_id, fingerprint(text_hash)): author
        for batch in batches([post.post_id for post in drawn])
        for post_id, text_hash, author in connection.execute(
            query.where(posts.c.id.in_(batch), ~authors.c.withdrawn, POST_IS_SHOWN)
        )
    }
    return {post: present[post[:2]] for post in drawn if post[:2] in present}


def _votes(connection: Connection, task: str, post_ids: Sequence[int]) -> dict[int, dict[str, str]]:
    votes: dict[int, dict[str, str]] = defaultdict(dict)
    for batch in batches(post_ids):
        given = select(labels).where(labels.c.task == task, labels.c.post_id.in_(batch))
        for label in connection.execute(given):
            votes[label.post_id][label.given_by] = label.value
    return votes
