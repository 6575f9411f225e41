"""Masked posts, waiting on disk so that a sample of any size fits in memory."""

import marshal
import tempfile
from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, extract, select

from ..database.schema import forums, posts
from ..masking import Masker
from .duplicates import Signatures


class StoredPost(NamedTuple):
    id: int
    words: int
    age_min: int | None
    age_max: int
    lang: str | None
    year: int | None
    topic: str | None
    text: str


_POSTS = (
    select(
        *posts.c["id", "words", "age_min", "age_max", "lang"],
        extract("year", posts.c.posted_at).cast(posts.c.words.type),
        forums.c.topic,
        posts.c.text,
    )
    .outerjoin_from(posts, forums)
    .where(posts.c.id.in_(bindparam("ids")))
)


def fetch_posts(connection: Connection, ids: Sequence[int]) -> Iterator[StoredPost]:
    """These posts in this order, not yet masked."""
    found = {row[0]: row for row in connection.execute(_POSTS, {"ids": ids})}
    return (StoredPost._make(found[post_id]) for post_id in ids)


class Shelf:
    """Posts are numbered from 0 as they are put here."""

    def __init__(self, masker: Masker, *, signed: bool) -> None:
        self._masker = masker
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets = array("q", [0])
        self.words = array("i")
        self.owners = array("i")
        self.signatures = Signatures() if signed else None

    def __len__(self) -> int:
        return len(self.words)

    def put(self, post: StoredPost, owner: int) -> None:
        text = self._masker.mask(post.text)
        written = self._file.write(marshal.dumps((*post[:-1], text)))
        self._offsets.append(self._offsets[-1] + written)
        self.words.append(post.words)
        self.owners.append(owner)
        if self.signatures:
            self.signatures.add(text)

    def get(self, number: int) -> StoredPost:
        """Read a post back. Nothing may be put afterwards."""
        start = self._file.seek(self._offsets[number])
        return StoredPost._make(marshal.loads(self._file.read(self._offsets[number + 1] - start)))

    def close(self) -> None:
        self._file.close()
