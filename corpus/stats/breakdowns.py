"""Counts by what the posts' covering index does not hold: labels, and years."""

from collections import defaultdict
from collections.abc import Collection
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection, Integer, case, extract, func

from ..database.schema import posts
from ..documents.labels import StoredLabels
from .counted import AUTHOR_IS_KNOWN, select_counted
from .figures import Count


def by_label(connection: Connection, source_ids: Collection[int]) -> dict[str, dict[str, Count]]:
    """For each stored label its values, the commonest first, as documents carry them."""
    stored = StoredLabels(connection, source_ids)
    if not stored.names:
        return {}
    author = posts.c.author_id, AUTHOR_IS_KNOWN
    if any(stored.of_post.values()):
        query = select_counted(source_ids, *author, posts.c.id, 1, posts.c.words)
    else:  # Every label is an author's, so their posts are taken together.
        query = select_counted(source_ids, *author, None, func.count(), func.sum(posts.c.words))
        query = query.group_by(*author)
    counts: dict[tuple[str, str], Count] = defaultdict(Count)
    rows = connection.execute(query.order_by(posts.c.author_id).execution_options(yield_per=2000))
    for (author_id, is_known), own in groupby(rows, itemgetter(0, 1)):
        held = set()
        for *_, post_id, number, words in own:
            for label in stored.about(author_id, post_id).items():
                counts[label].posts += number
                counts[label].words += words
                held.add(label)
        for label in held:
            counts[label].authors += is_known
    ordered = sorted(counts, key=lambda label: (label[0], -counts[label].posts, label[1]))
    return {
        name: {value: counts[name, value] for _, value in labels}
        for name, labels in groupby(ordered, itemgetter(0))
    }


def by_year(connection: Connection, source_ids: Collection[int]) -> dict[int, Count]:
    """The years that have posts, in order."""
    year = extract("year", posts.c.posted_at).cast(Integer).label("year")
    known = func.count(case((AUTHOR_IS_KNOWN, posts.c.author_id)).distinct())
    query = select_counted(source_ids, year, known, func.count(), func.sum(posts.c.words))
    query = query.where(posts.c.posted_at.is_not(None)).group_by("year").order_by("year")
    return {year: Count(*numbers) for year, *numbers in connection.execute(query)}
