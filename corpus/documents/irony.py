"""Irony labels, as the people who gave them decided."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, select

from ..database.schema import authors, labels


class Verdict(NamedTuple):
    ironic: bool
    purpose: str | None


@dataclass
class IronyLabels:
    """The majority's label for authors and posts, by id. A tie is no label."""

    of_author: dict[int, Verdict] = field(default_factory=dict)
    of_post: dict[int, Verdict] = field(default_factory=dict)


def read_irony_labels(connection: Connection, source_ids: Collection[int]) -> IronyLabels:
    votes = defaultdict(list)
    for row in connection.execute(
        select(labels)
        .join(authors)
        .where(labels.c.task == "irony", authors.c.source_id.in_(source_ids))
    ):
        votes[row.author_id, row.post_id].append(Verdict(row.value, row.purpose))
    found = IronyLabels()
    for (author_id, post_id), given in votes.items():
        if lead := sum(1 if vote.ironic else -1 for vote in given):
            # A post that a score chose even once is no part of a random sample.
            verdict = Verdict(lead > 0, max(vote.purpose or "" for vote in given) or None)
            if post_id is None:
                found.of_author[author_id] = verdict
            else:
                found.of_post[post_id] = verdict
    return found
