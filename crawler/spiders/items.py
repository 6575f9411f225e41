"""A run's new posts as Scrapy items: masked, and under pseudonyms.

They are read from the database when the run ends. Only then are all nicknames known, and only
then is it settled which posts are kept.
"""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, Select, select

from corpus.database import Database, batches
from corpus.database.schema import POST_IS_SHOWN, authors, posts, sources
from corpus.database.sources import CRAWL


class NewPosts:
    """The crawled posts that `db` gains, or whose text changes, from now on."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._before = {hash((row.id, row.text_hash)) for row in self._listed()}

    def authors_by_post(self) -> dict[int, str]:
        """In an order that hides the posts' own, which beside their ages would tell a birthday."""
        new = (row for row in self._listed() if hash((row.id, row.text_hash)) not in self._before)
        return {row.id: row.pseudonym for row in sorted(new, key=lambda row: row.text_hash)}

    def items(self, post_ids: list[int]) -> Iterator[dict[str, Any]]:
        from corpus.masking import Masker

        masker = Masker(self._db)
        shown = _shown(*authors.c["pseudonym", "gender"], *posts.c["age_min", "posted_at", "text"])
        for batch in batches(post_ids):
            with self._db.read() as connection:
                these = shown.where(posts.c.id.in_(batch)).order_by(posts.c.text_hash)
                found = connection.execute(these).all()
            for row in found:
                yield {
                    "author": row.pseudonym,
                    "text": masker.mask(row.text),
                    "age": row.age_min,
                    "gender": row.gender,
                    "year": row.posted_at.year,  # The exact time would lead back to the post.
                }

    def _listed(self) -> Iterator[Row[Any]]:
        with self._db.read() as connection:
            yield from connection.execute(_shown(*posts.c["id", "text_hash"], authors.c.pseudonym))


def _shown(*columns: Any) -> Select[Any]:
    crawled = select(sources.c.id).where(sources.c.name == CRAWL).scalar_subquery()
    return (
        select(*columns)
        .join_from(posts, authors)
        .where(authors.c.source_id == crawled, ~authors.c.withdrawn, POST_IS_SHOWN)
    )
