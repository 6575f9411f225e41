"""Telling new imported posts from those already stored.

An imported post is its author's text, as often as the file has it, wherever the file has it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from ..database.schema import authors, labels, posts
from ..database.sources import IMPORTED
from ..errors import CorpusError
from ..text import clean, text_hash
from .crawled import Row

_NO_LABELS: Mapping[str, str] = {}
_TELLING_WORDS = 5  # Anyone may write a shorter post again.
_DETAILS = ("age_min", "age_max", "forum_id")
_EARLIER_POSTS = select(*posts.c["id", "author_id", "position", "text_hash", *_DETAILS]).where(
    posts.c.author_id.in_(bindparam("authors")), posts.c.id <= bindparam("last_post")
)
_EARLIER_LABELS = select(*labels.c["post_id", "task", "value"]).where(
    labels.c.author_id.in_(bindparam("authors")), labels.c.given_by == IMPORTED
)


class _EarlierPost(NamedTuple):
    id: int
    details: tuple[int | None, ...]
    labels: Mapping[str, str]


@dataclass
class _EarlierPosts:
    """An author's posts from earlier imports."""

    unmatched: dict[int, list[_EarlierPost]] = field(default_factory=dict)  # by their text's hash
    positions: set[int] = field(default_factory=set)
    details: set[tuple[int | None, ...]] = field(default_factory=set)


class ImportedPosts:
    """Picks the new rows of `posts` out of each batch of one ingest."""

    def __init__(self, connection: Connection, *, append: bool) -> None:
        self._connection = connection
        self._append = append
        self._earlier: dict[int, _EarlierPosts] = {}
        self._new_labels: list[Row] = []
        self.labels_added = 0

    def new_rows(self, rows: Sequence[Row]) -> list[Row]:
        """The rows that the database lacks. The posts that it holds gain what they lack.

        An import that contradicts the database is refused.
        """
        if not rows:
            return []
        self._load({row["author_id"] for row in rows} - self._earlier.keys())
        fresh = list(filter(self._is_new, rows))
        if self._new_labels:
            self._connection.execute(insert(labels).values(given_by=IMPORTED), self._new_labels)
            self.labels_added += len(self._new_labels)
            self._new_labels = []
        return fresh

    @cached_property
    def _last_ids(self) -> tuple[int, int]:
        """The last post and the last author with one, before this ingest stored any."""
        last_post, last_author = (
            self._connection.scalar(select(func.max(column))) or 0
            for column in posts.c["id", "author_id"]
        )
        return last_post, last_author

    def _load(self, author_ids: Collection[int]) -> None:
        last_post, last_author = self._last_ids
        loading = {author: _EarlierPosts() for author in author_ids if author <= last_author}
        if not loading:
            return
        wanted = {"authors": list(loading), "last_post": last_post}
        labels_of: dict[int, dict[str, str]] = defaultdict(dict)
        for post_id, name, value in self._connection.execute(_EARLIER_LABELS, wanted):
            labels_of[post_id][name] = value
        for post_id, author, position, digest, *details in self._connection.execute(
            _EARLIER_POSTS, wanted
        ):
            post = _EarlierPost(post_id, tuple(details), labels_of.get(post_id, _NO_LABELS))
            loading[author].unmatched.setdefault(digest, []).append(post)
            loading[author].positions.add(position)
            loading[author].details.add(post.details)
        self._earlier |= loading

    def _is_new(self, row: Row) -> bool:
        if not (earlier := self._earlier.get(row["author_id"])):
            return True
        details = tuple(row[name] for name in _DETAILS)
        digest = row["text_hash"]
        if digest not in earlier.unmatched and row["escaped"]:
            digest = text_hash(clean(row["escaped"]))  # Version 0.1.0 left PAN's entities in.
        if twins := earlier.unmatched.pop(digest, None):
            twins.remove(
                self._match(row, [twin for twin in twins if _agree(details, twin.details)])
            )
            earlier.unmatched |= {digest: twins} if twins else {}
            return False
        if self._append or row["position"] not in earlier.positions:
            return True
        if not any(_agree(details, other) for other in earlier.details):
            raise other_labels(row["origin"])
        raise CorpusError(
            f"{row['origin']}: the source already holds other posts under this author id. Pass "
            "--append if these are more posts by the same people, or else another --source."
        )

    def _match(self, row: Row, twins: Sequence[_EarlierPost]) -> _EarlierPost:
        """The twin whose labels are nearest the row's, without contradicting them."""
        given = row["labels"]
        agreeing = [twin for twin in twins if not contradicts(given, twin.labels)]
        if not agreeing:
            raise other_labels(row["origin"])
        twin = min(agreeing, key=lambda twin: len(given.keys() ^ twin.labels.keys()))
        filled = {
            name: row[name]
            for name, stored in zip(_DETAILS, twin.details, strict=True)
            if stored is None and row[name] is not None
        }
        if filled:
            self._connection.execute(update(posts).where(posts.c.id == twin.id).values(filled))
            self.labels_added += 1
        self._new_labels += [
            {"author_id": row["author_id"], "post_id": twin.id, "task": name, "value": value}
            for name, value in given.items()
            if name not in twin.labels
        ]
        return twin


def _agree(given: Sequence[int | None], stored: Sequence[int | None]) -> bool:
    return all(a == b or a is None or b is None for a, b in zip(given, stored, strict=True))


def refuse_reattributed(connection: Connection, source_id: int, last_post: int) -> None:
    """Refuse the posts after `last_post` if most are the source's own, under other authors."""
    long_posts = (
        select(posts.c.text_hash)
        .join(authors)
        .where(authors.c.source_id == source_id, posts.c.words >= _TELLING_WORDS)
    )
    new, earlier = (
        long_posts.where(posts.c.id > last_post),
        long_posts.where(posts.c.id <= last_post),
    )
    stored, repeated = (
        connection.execute(query.with_only_columns(func.count())).scalar_one()
        for query in (new, new.where(posts.c.text_hash.in_(earlier.correlate(None))))
    )
    if repeated > max(1, stored / 2):
        raise CorpusError(
            f"The source already holds {repeated:,} of these posts, under other authors or none. "
            "Import the file under another --source, or pass --append if they are new posts."
        )


def contradicts(given: Mapping[str, str], stored: Mapping[str, str]) -> bool:
    return any(stored.get(name, value) != value for name, value in given.items())


def other_labels(origin: str) -> CorpusError:
    return CorpusError(
        f"{origin}: the source already holds this author id with other labels. If it is another "
        "person, or a corrected file, import it under another --source."
    )
