"""The language that an author's short posts take."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, func, select, update

from ..database import batches
from ..database.schema import authors, posts
from ..text.language import MIN_WORDS, UNDETERMINED, detect_language, main_language

# The language of a row of `posts` joined to `authors`.
POST_LANGUAGE = func.coalesce(posts.c.lang, authors.c.lang, UNDETERMINED)

_SHORT_POSTS_READ = 40


def refresh_author_languages(connection: Connection, author_ids: Sequence[int]) -> None:
    """Give each author the language of most of their words, reading short posts together."""
    for batch in batches(author_ids):
        words: dict[int, Counter[str | None]] = defaultdict(Counter)
        for author, lang, count in connection.execute(
            select(posts.c.author_id, posts.c.lang, func.sum(posts.c.words))
            .where(posts.c.author_id.in_(batch))
            .group_by(posts.c.author_id, posts.c.lang)
        ):
            words[author][lang] = count
        languages = [
            {"author": author, "found": _language_of(connection, author, words[author])}
            for author in batch
        ]
        connection.execute(
            update(authors)
            .where(authors.c.id == bindparam("author"))
            .values(lang=bindparam("found")),
            languages,
        )


def _language_of(connection: Connection, author_id: int, words: Counter[str | None]) -> str:
    short_words = words.pop(None, 0)
    # Short posts matter only where they are enough to judge and could outweigh the long ones.
    first, second = [*sorted(words.values(), reverse=True), 0, 0][:2]
    if short_words >= max(MIN_WORDS, first - second):
        texts = connection.scalars(
            select(posts.c.text)
            .where(posts.c.author_id == author_id, posts.c.lang.is_(None))
            .order_by(posts.c.words.desc(), posts.c.text_hash)
            .limit(_SHORT_POSTS_READ)
        )
        words[detect_language("\n".join(texts))] += short_words
    return main_language({lang: count for lang, count in words.items() if lang})
