"""Storing the labels from filled sheets."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, insert, select, update

from ..database import Database, batches
from ..database.schema import authors, labels, posts
from .agreement import Agreement, agreement
from .reading import read_answers
from .tickets import TASK, Ticket, fingerprint


@dataclass(frozen=True)
class Applied:
    """What became of the sheets' labels, and the agreement of all who have labelled its posts."""

    labellers: list[str]
    added: int
    changed: int
    unchanged: int
    skipped: int  # on posts whose author has since withdrawn or been forgotten
    agreement: Agreement | None


def apply_sheets(db: Database, paths: Sequence[Path], by: Sequence[str] = ()) -> Applied:
    """Store every label, or none if a sheet has a fault. A person's new label replaces their old.

    A column `irony NAME` is that person's. A column `irony` belongs to the file's entry in `by`,
    or else to the file's name.
    """
    answers = read_answers(db.key, paths, by)
    outcomes: Counter[str] = Counter()
    with db.write() as connection:
        writers = _writers(connection, {ticket for ticket, _ in answers})
        votes = _votes(connection, [ticket.post_id for ticket in writers])
        for (ticket, labeller), answer in answers.items():
            if ticket not in writers:
                outcomes["skipped"] += 1
                continue
            label = {"post_id": ticket.post_id, "task": TASK, "given_by": labeller}
            earlier = votes[ticket.post_id].get(labeller)
            votes[ticket.post_id][labeller] = answer
            if earlier is None:
                details = {"author_id": writers[ticket], "purpose": ticket.purpose, "value": answer}
                connection.execute(insert(labels), label | details)
            elif earlier != answer:
                connection.execute(update(labels).filter_by(**label).values(value=answer))
            outcomes[{None: "added", answer: "unchanged"}.get(earlier, "changed")] += 1
    return Applied(
        labellers=sorted({labeller for _, labeller in answers}),
        **{name: outcomes[name] for name in ("added", "changed", "unchanged", "skipped")},
        agreement=agreement(votes.values()),
    )


def _writers(connection: Connection, tickets: Collection[Ticket]) -> dict[Ticket, int]:
    """The author of each ticket's post, if it is still there."""
    query = select(*posts.c["id", "text_hash", "author_id"]).join_from(posts, authors)
    present = {
        (post, fingerprint(text_hash)): author
        for batch in batches([ticket.post_id for ticket in tickets])
        for post, text_hash, author in connection.execute(
            query.where(posts.c.id.in_(batch), ~authors.c.withdrawn)
        )
    }
    return {ticket: present[ticket[:2]] for ticket in tickets if ticket[:2] in present}


def _votes(connection: Connection, post_ids: Sequence[int]) -> dict[int, dict[str, bool]]:
    votes: dict[int, dict[str, bool]] = defaultdict(dict)
    for batch in batches(post_ids):
        given = select(labels).where(labels.c.task == TASK, labels.c.post_id.in_(batch))
        for label in connection.execute(given):
            votes[label.post_id][label.given_by] = label.value
    return votes
