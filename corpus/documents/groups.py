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


class StoredAuthor(NamedTuple):
    id: int
    pseudonym: str
    source: str
    gender: str | None
    lang: str | None


class PostGroup(NamedTuple):
    """An author's posts of one forum, age and language."""

    topic: str | None
    age: AgeRange | None
    lang: str
    words: int
    sort_keys: NDArray[np.int64]  # each post's `shuffle_key`, with its id in the low bits
    lengths: NDArray[np.int32]  # each post's words


def read_groups(
    connection: Connection, source_ids: Collection[int], seed: int
) -> dict[StoredAuthor, list[PostGroup]]:
    """The posts that are still public, by author."""
    present = authors.c.source_id.in_(source_ids) & ~authors.c.withdrawn
    columns = (*authors.c["id", "pseudonym"], sources.c.name, *authors.c["gender", "lang"])
    by_id = {
        row.id: StoredAuthor(*row)
        for row in connection.execute(select(*columns).join_from(authors, sources).where(present))
    }
    topics = {row.id: row.topic for row in connection.execute(select(forums.c.id, forums.c.topic))}
    sort_key = shuffle_key(Random(seed)) * cast(2**ID_BITS, BigInteger) + posts.c.id
    shared = posts.c["author_id", "forum_id", "age_min", "age_max", "lang"]
    each_post = cast(sort_key, Text) + "," + cast(posts.c.words, Text)
    query: Any = (
        select(*shared, func.sum(posts.c.words), func.aggregate_strings(each_post, ","))
        .where(posts.c.author_id.in_(select(authors.c.id).where(present)), POST_IS_SHOWN)
        .group_by(*shared)
    )
    groups = defaultdict(list)
    for author_id, forum, low, high, lang, words, listed in connection.execute(
        query.execution_options(yield_per=2000)
    ):
        author, numbers = by_id[author_id], np.fromstring(listed, np.int64, sep=",")
        groups[author].append(
            PostGroup(
                topics.get(forum),
                age_range(low, high),
                lang or author.lang or UNDETERMINED,
                words,
                numbers[::2].copy(),
                numbers[1::2].astype(np.int32),
            )
        )
    return groups


@cache
def age_range(low: int | None, high: int) -> AgeRange | None:
    return None if low is None else AgeRange(low, high)
