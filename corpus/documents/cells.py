"""A map of the posts, read from one index without touching their text."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Connection, Text, cast, func, select

from ..ages import AgeRange
from ..database.schema import POST_IS_SHOWN, authors, forums, posts, sources
from ..text.language import UNDETERMINED
from .shuffling import shuffle_key

ID_BITS = 32


class Writer(NamedTuple):
    """An author who has not withdrawn."""

    id: int
    pseudonym: str
    source: str
    gender: str | None
    lang: str | None


class Cell(NamedTuple):
    """An author's posts of one topic, age and language."""

    topic: str | None
    age: AgeRange | None
    lang: str
    words: int
    # Each post's id in the low bits, under its `shuffle_key`.
    tickets: NDArray[np.int64]


def read_cells(
    connection: Connection, source_ids: Collection[int], seed: int
) -> dict[Writer, list[Cell]]:
    present = authors.c.source_id.in_(source_ids) & ~authors.c.withdrawn
    columns = (*authors.c["id", "pseudonym"], sources.c.name, *authors.c["gender", "lang"])
    writers = {
        row.id: Writer(*row)
        for row in connection.execute(select(*columns).join_from(authors, sources).where(present))
    }
    topics = {row.id: row.topic for row in connection.execute(select(forums.c.id, forums.c.topic))}
    ticket = shuffle_key(Random(seed)) * cast(2**ID_BITS, BigInteger) + posts.c.id
    cell = posts.c["author_id", "forum_id", "age_min", "age_max", "lang"]
    query: Any = (
        select(*cell, func.sum(posts.c.words), func.aggregate_strings(cast(ticket, Text), ","))
        .where(posts.c.author_id.in_(select(authors.c.id).where(present)), POST_IS_SHOWN)
        .group_by(*cell)
    )
    cells = defaultdict(list)
    for author, forum, low, high, lang, words, tickets in connection.execute(
        query.execution_options(yield_per=2000)
    ):
        writer = writers[author]
        cells[writer].append(
            Cell(
                topics.get(forum),
                _age(low, high),
                lang or writer.lang or UNDETERMINED,
                words,
                np.fromstring(tickets, np.int64, sep=","),
            )
        )
    return cells


@cache
def _age(low: int | None, high: int) -> AgeRange | None:
    return None if low is None else AgeRange(low, high)
