"""A page's posts, on their way to ingest."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, func, insert, select

from corpus.ages import FIVE_CLASSES, AgeRange, class_of
from corpus.database import insert_new
from corpus.ingest import Author, Post, Tally, ingest
from corpus.keys import Key
from corpus.nicknames import remember_nicknames
from corpus.schema import posts, seen_posts, threads
from corpus.text import clean, text_hash

from ..pages.posts import PagePost, Thread
from .crawls import Crawl
from .people import Standing

_SEEN = select(seen_posts.c.digest).where(seen_posts.c.digest.in_(bindparam("digests")))
_NEWEST = select(posts.c.thread_id).order_by(posts.c.id.desc()).limit(bindparam("count"))
_CELL = posts.c.author_id, posts.c.forum_id, posts.c.age_min
_WORDS = select(*_CELL, func.sum(posts.c.words)).group_by(*_CELL)
_WORDS_OF = _WORDS.where(posts.c.author_id.in_(bindparam("authors")))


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
        if home := thread or post.thread():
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


def document_words(connection: Connection, author_ids: Collection[int] | None) -> dict[int, int]:
    """The most words that each author has in one age class and forum; None asks for everyone.

    Words written before the youngest class count only for an author with none later, who can
    have no better document.
    """
    if author_ids is None:
        rows = connection.execute(_WORDS)
    else:
        rows = connection.execute(_WORDS_OF, {"authors": list(author_ids)})
    cells: Counter[tuple[int, int, AgeRange | None]] = Counter()
    for author, forum, age, words in rows:
        if age is not None and age <= FIVE_CLASSES[-1].high:
            cells[author, forum, class_of(AgeRange(age, age), FIVE_CLASSES)] += words
    with_a_class = {author for author, _, age_class in cells if age_class}
    best: dict[int, int] = {}
    for (author, _, age_class), words in cells.items():
        if age_class or author not in with_a_class:
            best[author] = max(words, best.get(author, 0))
    return best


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
