"""Masked posts, waiting on disk so that any number of them fits in memory."""

import marshal
import tempfile
from array import array
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, extract, select

from ..compute.parallel import stream
from ..database import batches
from ..database.schema import forums, posts
from ..masking import Masker
from .duplicates import Signatures, sign

_JOBS_WORTH_PROCESSES = 6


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

    def add(self, connection: Connection, post_ids: Iterator[int]) -> None:
        prepare = partial(_prepare, self._masker, self.signatures is not None)
        jobs = (self._fetch(connection, batch) for batch in batches(post_ids))
        for records, is_empty, signed in stream(
            prepare, jobs, processes_from=_JOBS_WORTH_PROCESSES
        ):
            self._offsets.extend(accumulate(map(len, records), initial=self._offsets.pop()))
            self._file.writelines(records)
            self.is_empty += is_empty
            if self.signatures:
                self.signatures.add_signed(signed)

    def _fetch(self, connection: Connection, post_ids: list[int]) -> list[tuple[Any, ...]]:
        found = {row[0]: tuple(row) for row in connection.execute(_POSTS, {"ids": post_ids}).all()}
        self.words.extend(found[post_id][1] for post_id in post_ids)
        return [found[post_id] for post_id in post_ids]

    def get(self, number: int) -> MaskedPost:
        """Read a post back. Nothing may be added afterwards."""
        start = self._file.seek(self._offsets[number])
        return MaskedPost._make(marshal.loads(self._file.read(self._offsets[number + 1] - start)))

    def close(self) -> None:
        self._file.close()


def _prepare(
    masker: Masker, find_duplicates: bool, rows: list[tuple[Any, ...]]
) -> tuple[list[bytes], bytes, bytes]:
    """The posts as the spool keeps them, which of them are empty, and their signatures."""
    texts = [masker.mask(row[-1]) for row in rows]
    records = [marshal.dumps((*row[:-1], text)) for row, text in zip(rows, texts, strict=True)]
    return records, bytes(not text for text in texts), sign(texts) if find_duplicates else b""
