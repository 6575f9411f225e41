"""Masked posts, waiting on disk so that any number of them fits in memory."""

import marshal
import tempfile
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, extract, select

from ..database.schema import forums, posts
from ..masking import Masker
from .duplicates import Signatures


class MaskedPost(NamedTuple):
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


class PostSpool:
    """Posts are numbered from 0 as they are added."""

    def __init__(self, masker: Masker, *, find_duplicates: bool) -> None:
        self._masker = masker
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._offsets = array("q", [0])
        self.words = array("i")
        self.is_empty = bytearray()  # as a post that only stated an age is, once masked
        self.signatures = Signatures() if find_duplicates else None

    def __len__(self) -> int:
        return len(self.words)

    def add(self, connection: Connection, post_ids: Sequence[int]) -> None:
        found = {row[0]: row for row in connection.execute(_POSTS, {"ids": post_ids})}
        for post in map(found.__getitem__, post_ids):
            text = self._masker.mask(post[-1])
            written = self._file.write(marshal.dumps((*post[:-1], text)))
            self._offsets.append(self._offsets[-1] + written)
            self.words.append(post[1])
            self.is_empty.append(not text)
            if self.signatures:
                self.signatures.add(text)

    def get(self, number: int) -> MaskedPost:
        """Read a post back. Nothing may be added afterwards."""
        start = self._file.seek(self._offsets[number])
        return MaskedPost._make(marshal.loads(self._file.read(self._offsets[number + 1] - start)))

    def close(self) -> None:
        self._file.close()
