"""A page's posts, on their way to ingest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, func, select

from corpus.ages import FIVE_CLASSES, AgeRange, class_of
from corpus.database import insert_new
from corpus.database.keys import Key
from corpus.database.schema import POST_IS_SHOWN, authors, posts, seen_posts
from corpus.database.sources import CRAWL
from corpus.errors import CorpusError
from corpus.ingest import Author, Post, Tally, ingest, objection
from corpus.ingest.revising import Match, revise
from corpus.ingest.titles import erase_thread_titles, note_thread_authors, store_titles
from corpus.selection import Selection, main_group
from corpus.text import text_hash

from ..pages.posts import PagePost, Thread
from .authors import FORGOTTEN, Standing
from .crawls import Crawl
from .forums import Forum

_SEEN = select(seen_posts.c.digest).where(seen_posts.c.digest.in_(bindparam("digests")))
_WORDS = (
    select(posts.c.forum_id, posts.c.age_min, func.sum(posts.c.words))
    .where(posts.c.author_id == bindparam("author"), POST_IS_SHOWN)
    .group_by(posts.c.forum_id, posts.c.age_min)
)


@dataclass(frozen=True, slots=True)
class MetPost:
    """A post on a page, with what the crawl knows of its author and thread."""

    post: PagePost
    standing: Standing
    pseudonym: str | None  # None for a guest
    thread_id: int | None
    thread: Thread | None = None  # else the post itself names its title


def mark_of(post: PagePost) -> str:
    """What tells a post from the others on its forum."""
    return str(post.id or (post.author_id, post.nickname, post.posted_at, text_hash(post.text)))


def store_posts(
    connection: Connection, key: Key, crawl: Crawl, forum: Forum, met: Sequence[MetPost]
) -> tuple[Tally, int]:
    """Bring the database in line with a page's posts. Returns the tally, and the edits in it.

    A post that is not kept is counted once, however often it is met.
    """
    by_digest = {_digest(key, forum, one): _incoming(forum, one) for one in met}
    seen = set(connection.scalars(_SEEN, {"digests": list(by_digest)}))
    by_authors = {d: post for d, post in by_digest.items() if isinstance(post.author, Author)}
    matches: dict[int, Match] = {}
    if by_authors and forum.held_posts:
        matches = dict(zip(by_authors, revise(connection, list(by_authors.values())), strict=True))
    rules = crawl.options.rules

    def is_news(digest: int, post: Post) -> bool:
        if (match := matches.get(digest, Match.ABSENT)) is not Match.ABSENT:
            return match is Match.EDITED
        return digest not in seen or not objection(post, rules)

    incoming = [post for digest, post in by_digest.items() if is_news(digest, post)]
    tally = ingest(connection, crawl.source_id, incoming, rules, return_posts=True)
    marks = [
        {"digest": digest, "author_id": post.author.id if isinstance(post.author, Author) else None}
        for digest, post in by_digest.items()
        if digest not in seen
    ]
    insert_new(connection, seen_posts, marks)
    kept = {row["thread_id"] for row in tally.stored_posts}
    kept |= {by_digest[d].thread_id for d, match in matches.items() if match is Match.STORED}
    _store_threads(connection, key, forum, met, kept)
    return tally, sum(match is Match.EDITED for match in matches.values())


def document_words(connection: Connection, author_id: int) -> int:
    """The most words that an author has in one age class and forum.

    Words written before the youngest class count for someone with none later, who can have no
    better document.
    """
    words: Counter[tuple[AgeRange | None, int]] = Counter()
    for forum, age, count in connection.execute(_WORDS, {"author": author_id}):
        if age <= FIVE_CLASSES[-1].high:
            words[class_of(AgeRange(age, age), FIVE_CLASSES), forum] += count
    return words[main_group(words)] if words else 0


def count_usable_authors(connection: Connection) -> int:
    """The authors who would give `corpus export` a document for age."""
    from corpus.documents import count_authors

    try:
        return count_authors(connection, Selection(sources=(CRAWL,), task="age"))
    except CorpusError:  # There is nothing to select from yet.
        return 0


def count_posts(connection: Connection, source_id: int) -> int:
    kept = select(authors.c.id).where(authors.c.source_id == source_id, ~authors.c.withdrawn)
    count = select(func.count()).where(posts.c.author_id.in_(kept), POST_IS_SHOWN)
    return connection.execute(count).scalar_one()


def _standing(met: MetPost) -> Standing:
    return met.standing if met.post.is_readable else "unreadable"


def _digest(key: Key, forum: Forum, met: MetPost) -> int:
    """A post is counted anew if the grounds for keeping its author have changed."""
    standing = _standing(met)
    grounds = standing.birth_date if isinstance(standing, Author) else standing
    return key.digest(f"{forum.id}/{mark_of(met.post)}/{grounds}")


def _incoming(forum: Forum, met: MetPost) -> Post:
    post, standing = met.post, _standing(met)
    if isinstance(standing, str):
        return Post(standing)
    return Post(standing, post.text, forum.id, post.id, met.thread_id, posted_at=post.posted_at)


def _store_threads(
    connection: Connection, key: Key, forum: Forum, met: Sequence[MetPost], kept: set[int | None]
) -> None:
    wrote = [(m.thread_id, m.pseudonym, m.standing) for m in met if m.thread_id and m.pseudonym]
    note_authors(connection, key, forum, wrote)
    one_of_each = {one.thread_id: one for one in met if one.thread_id in kept}
    named = filter(None, (one.thread or one.post.thread() for one in one_of_each.values()))
    if titles := {thread.id: (thread.title, thread.section) for thread in named}:
        store_titles(connection, key, forum.id, titles)


def note_authors(
    connection: Connection,
    key: Key,
    forum: Forum,
    found: Sequence[tuple[int, str, Standing | None]],
) -> None:
    """Take a thread id, pseudonym and standing for each who started a thread or wrote in it."""
    others = [(thread, pseudonym) for thread, pseudonym, known in found if known != FORGOTTEN]
    note_thread_authors(connection, key, forum.id, others)
    if erased := {thread for thread, _, known in found if known == FORGOTTEN}:
        erase_thread_titles(connection, key, forum.id, erased)
