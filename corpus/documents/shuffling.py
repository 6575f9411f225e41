"""A seeded order of posts, worked out inside the database."""

from random import Random

from sqlalchemy import BigInteger, ColumnElement, cast

from ..database.schema import posts

_PRIME = 2**31 - 1


def shuffle_key(random: Random) -> ColumnElement[int]:
    """A number under 2**31 for each post, from its text alone.

    No crawl order changes it, and it says nothing of when the post was written.
    """
    factor = cast(random.randrange(2**20, _PRIME), BigInteger)
    return posts.c.text_hash.bitwise_and(_PRIME) * factor % _PRIME
