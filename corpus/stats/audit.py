"""Whether the ages that authors state in their text agree with their labels.

It reads unmasked text, so only the share leaves this module.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from math import ceil

from sqlalchemy import Connection, select

from ..database.schema import posts
from ..masking import stated_ages
from ..output.progress import track
from .counted import AUTHOR_IS_KNOWN, select_counted

AUDITED_POSTS = 25_000
# A label may be a year off, where it comes from a year of birth or a profile read later.
_YEARS_OF_GRACE = 1
_MIN_AUTHORS = 5


@dataclass(frozen=True)
class AgeAudit:
    """`authors` state an age in the `posts` read. Of under five, the share would name people."""

    posts: int
    sampled: bool
    authors: int
    share_agreeing: float | None


def audit_ages(
    connection: Connection, source_ids: Collection[int], aged: int, most_posts: int
) -> AgeAudit | None:
    """Read about `most_posts` of the `aged` posts that have an age; 0 reads all.

    An author agrees if most of their statements fit the age of the post that holds them.
    """
    step = ceil(aged / most_posts) if most_posts and aged else 1
    # The sample is drawn from the covering index, so that no other text is read.
    drawn = select_counted(source_ids, posts.c.id).where(
        AUTHOR_IS_KNOWN, posts.c.age_min.is_not(None), posts.c.text_hash % step == 0
    )
    query = select(*posts.c["author_id", "age_min", "age_max", "text"])
    rows = connection.execute(
        query.where(posts.c.id.in_(drawn.correlate(None))).execution_options(yield_per=2000)
    )
    balances: dict[int, int] = defaultdict(int)
    read = 0
    for author, low, high, text in track(rows, "Posts audited", aged // step):
        read += 1
        for age in stated_ages(text):
            balances[author] += 1 if low - _YEARS_OF_GRACE <= age <= high + _YEARS_OF_GRACE else -1
    agreeing = sum(balance > 0 for balance in balances.values())
    share = round(agreeing / len(balances), 4) if len(balances) >= _MIN_AUTHORS else None
    return AgeAudit(read, step > 1, len(balances), share) if read else None
