"""The decade in which each author was born. Nothing finer leaves this module."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection, func, select

from ...database.schema import POST_IS_SHOWN, authors, posts


def read_cohorts(connection: Connection, source_ids: Collection[int]) -> dict[str, int]:
    """The first year of the decade, by pseudonym: from a birth date, else from ages on dates."""
    chosen = authors.c.source_id.in_(source_ids)
    born = select(*authors.c["pseudonym", "birth_date"]).where(authors.c.birth_date.is_not(None))
    cohorts = {name: day.year // 10 * 10 for name, day in connection.execute(born.where(chosen))}
    ages = authors.c.pseudonym, posts.c.age_min, posts.c.age_max
    dated = (
        select(*ages, func.min(posts.c.posted_at), func.max(posts.c.posted_at))
        .join_from(authors, posts)
        .where(chosen, authors.c.birth_date.is_(None), POST_IS_SHOWN)
        .where(posts.c.age_min.is_not(None), posts.c.posted_at.is_not(None))
        .group_by(*ages)
        .order_by(authors.c.pseudonym)
    )
    for name, rows in groupby(connection.execute(dated), itemgetter(0)):
        if decade := _decade(row[1:] for row in rows):
            cohorts[name] = decade
    return cohorts


def _decade(ages: Iterable[tuple[int, int, datetime, datetime]]) -> int | None:
    """None if the ages allow two decades, or contradict each other by more than a year."""
    years = [
        ((last + timedelta(days=1)).year - high - 1, first.year - low)
        for low, high, first, last in ages
    ]
    earliest, latest = max(year for year, _ in years), min(year for _, year in years)
    settled = earliest // 10 == latest // 10 and earliest <= latest + 1
    return latest // 10 * 10 if settled else None
