"""A page's posts, on their way to ingest."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, select

from corpus.ages import FIVE_CLASSES, AgeRange, class_of
from corpus.database import batches, insert_new
from corpus.database.keys import Key
from corpus.database.schema import authors, posts, seen_posts, threads
from corpus.ingest import Author, Post, Tally, ingest
from corpus.masking.remembering import remember_nicknames
from corpus.selection import Selection
from corpus.text import clean, text_hash

from ..pages.posts import PagePost, Thread
from .crawls import Crawl
from .people import Standing

USABLE_WORDS, DOCUMENT_WORDS = Selection.min_words, Selection.max_words

_SEEN = select(seen_posts.c.digest).where(seen_posts.c.digest.in_(bindparam("digests")))
_NEWEST = select(posts.c.thread_id).order_by(posts.c.id.desc()).limit(bindparam("count"))
_CELL = posts.c.author_id, posts.c.forum_id, posts.c.age_min
_WORDS_OF = (
    select(*_CELL, func.sum(posts.c.words))
    .where(posts.c.author_id.in_(bindparam("authors")))
    .group_by(*_CELL)
)


@dataclass(frozen=True)
class Stored:
    tally: Tally
    last_is_new: bool  # if so, the next page may hold new posts too


def mark_of(post: PagePost) -> str:
    """What tells a post from the others on its forum."""
    return str(post.id or (post.author_id, post.nickname, post.posted_at, text_hash(post.text)))


def store_posts(
    connection: Connection,
    key: Key,
    crawl: Crawl,
    forum_id: int,
    found: Sequence[tuple[PagePost, Standing]],
    thread: Thread | None = None,
) -> Stored:
    """Ingest the posts not met before. Without `thread`, each post names its own."""
    # A post is judged anew if its writer's birth date has changed.
    judged = [(post, standing if post.is_readable else "unreadable") for post, standing in found]
    by_digest = {
        key.digest(f"{forum_id}/{mark_of(post)}/{_grounds(standing)}"): (post, standing)
        for post, standing in judged
    }
    seen = set(connection.scalars(_SEEN, {"digests": list(by_digest)}))
    fresh = {digest: pair for digest, pair in by_digest.items() if digest not in seen}
    if not fresh:
        return Stored(Tally(), last_is_new=False)
    marks, incoming, titles = [], [], {}
    for digest, (post, standing) in fresh.items():
        if isinstance(standing, str):
            marks.append({"digest": digest, "author_id": None})
            incoming.append(Post(standing))
            continue
        marks.append({"digest": digest, "author_id": standing.id})
        may_be_kept = len(post.text.split()) >= crawl.options.min_words
        if home := thread or (post.thread() if may_be_kept else None):
            titles[home.id] = home
        thread_id = home.id if home else None
        incoming.append(
            Post(standing, post.text, forum_id, post.id, thread_id, posted_at=post.posted_at)
        )
    connection.execute(insert(seen_posts), marks)
    names = (name for post, _ in fresh.values() for name in post.nicknames())
    remember_nicknames(connection, key, names)
    tally = ingest(connection, crawl.source_id, incoming, crawl.options.rules)
    if tally.stored and titles:
        kept = set(connection.scalars(_NEWEST, {"count": tally.stored}))
        _store_threads(connection, forum_id, [titles[id_] for id_ in titles if id_ in kept])
    return Stored(tally, last_is_new=next(reversed(by_digest)) in fresh)


def document_words(connection: Connection, author_id: int) -> int:
    """The most words that an author has in one age class and forum.

    Words written before the youngest class count for someone with none later, who can have no
    better document.
    """
    cells = _cells(connection.execute(_WORDS_OF, {"authors": [author_id]}))
    in_a_class = [words for (_, _, age_class), words in cells.items() if age_class]
    return max(in_a_class or cells.values(), default=0)


def usable_among(connection: Connection, author_ids: Sequence[int]) -> set[int]:
    """Those with enough words in one age class and forum to be classified."""
    return {
        author
        for batch in batches(author_ids)
        for (author, _, age_class), words in _cells(
            connection.execute(_WORDS_OF, {"authors": batch})
        ).items()
        if age_class and words >= USABLE_WORDS
    }


def holdings(connection: Connection, source_id: int) -> tuple[set[int], int]:
    """The usable authors in the database, and the number of posts by all who are kept."""
    kept = select(authors.c.id).where(authors.c.source_id == source_id, ~authors.c.withdrawn)
    count = select(func.count()).select_from(posts).where(posts.c.author_id.in_(kept))
    usable = usable_among(connection, connection.scalars(kept).all())
    return usable, connection.execute(count).scalar_one()


def _cells(rows: Iterable[Sequence[Any]]) -> Counter[tuple[int, int, AgeRange | None]]:
    """Words by author, forum and age class, which is None before the youngest."""
    cells: Counter[tuple[int, int, AgeRange | None]] = Counter()
    for author, forum, age, words in rows:
        if age <= FIVE_CLASSES[-1].high:
            cells[author, forum, class_of(AgeRange(age, age), FIVE_CLASSES)] += words
    return cells


def _grounds(standing: Standing) -> object:
    return standing.birth_date if isinstance(standing, Author) else standing


def _store_threads(connection: Connection, forum_id: int, found: Sequence[Thread]) -> None:
    rows = [
        {
            "forum_id": forum_id,
            "platform_id": thread.id,
            "title": thread.title and clean(thread.title),
            "section": thread.section and clean(thread.section),
        }
        for thread in found
    ]
    insert_new(connection, threads, rows)
