"""A bounded sample of each forum's text, spread over its authors."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from ..database.schema import POST_IS_SHOWN, authors, forums, posts, threads
from ..masking import Masker
from ..output.progress import track
from ..text.language import main_language

PIECE_WORDS = 500
_SAMPLE_WORDS = 32 * PIECE_WORDS
_THREAD_TITLES = 300
_PRIME = 2**31 - 1

# The inner query reads only the index; text is read for the few posts that it picks.
_PICKED = (
    select(posts.c.id)
    .where(posts.c.author_id == bindparam("author"), posts.c.forum_id == bindparam("forum"))
    .where(POST_IS_SHOWN)
    .order_by(posts.c.text_hash)
    .limit(bindparam("posts"))
    .correlate(None)
)
_POSTS = (
    select(posts.c.text_hash, posts.c.lang, posts.c.text)
    .where(posts.c.id.in_(_PICKED))
    .order_by(posts.c.text_hash)
)


class Excerpt(NamedTuple):
    """Masked text by one author."""

    text: str
    lang: str


@dataclass(frozen=True)
class ForumText:
    """What a forum's topic is judged from."""

    heading: str  # the forum's name and description
    titles: str  # of its sections and threads
    excerpts: list[Excerpt]

    @property
    def lang(self) -> str:
        return main_language(Counter(excerpt.lang for excerpt in self.excerpts))


class _ForumAuthor(NamedTuple):
    rank: int  # from their text, so that equal corpora give equal samples
    id: int
    lang: str | None
    posts: int
    words: int


def sample_forums(
    connection: Connection, forum_ids: Collection[int], masker: Masker
) -> dict[int, ForumText]:
    by_forum = _authors_by_forum(connection, forum_ids)
    return {
        forum: ForumText(
            masker.mask(_heading(connection, forum)),
            masker.mask(_titles(connection, forum)),
            list(_excerpts(connection, forum, by_forum[forum], masker)),
        )
        for forum in track(forum_ids, "Sampling forums", total=len(forum_ids))
    }


def _authors_by_forum(
    connection: Connection, forum_ids: Collection[int]
) -> dict[int, list[_ForumAuthor]]:
    sources = select(forums.c.source_id).where(forums.c.id.in_(forum_ids))
    present = authors.c.source_id.in_(sources) & ~authors.c.withdrawn
    languages = dict(connection.execute(select(authors.c.id, authors.c.lang).where(present)).all())
    group = posts.c.author_id, posts.c.forum_id
    by_forum = defaultdict(list)
    for author, forum, first_hash, count, words in connection.execute(
        select(*group, func.min(posts.c.text_hash), func.count(), func.sum(posts.c.words))
        .where(posts.c.author_id.in_(select(authors.c.id).where(present)), POST_IS_SHOWN)
        .group_by(*group)
    ):
        if words:
            rank = first_hash % _PRIME
            by_forum[forum].append(_ForumAuthor(rank, author, languages[author], count, words))
    return by_forum


def _excerpts(
    connection: Connection, forum: int, present: list[_ForumAuthor], masker: Masker
) -> Iterator[Excerpt]:
    """An equal share from each author in turn, until the sample is full. No post comes twice."""
    share = max(PIECE_WORDS, _SAMPLE_WORDS // max(len(present), 1))
    room = _SAMPLE_WORDS
    seen: set[int] = set()
    for author in sorted(present):
        enough = 2 * share * author.posts // author.words + 1
        words: list[str] = []
        languages = []
        wanted = {"author": author.id, "forum": forum, "posts": enough}
        for text_hash, lang, text in connection.execute(_POSTS, wanted).all():
            if len(words) < share and text_hash not in seen:
                seen.add(text_hash)
                words += masker.mask(text).split()[: share - len(words)]
                languages.append(lang or author.lang)
        if words:
            yield Excerpt(" ".join(words), main_language(Counter(filter(None, languages))))
        room -= len(words)
        if room <= 0:
            return


def _heading(connection: Connection, forum: int) -> str:
    found = connection.execute(select(*forums.c["name", "description"]).where(forums.c.id == forum))
    return ". ".join(filter(None, found.one()))


def _titles(connection: Connection, forum: int) -> str:
    own = threads.c.forum_id == forum
    sections = select(threads.c.section).where(own).distinct()
    scattered = threads.c.platform_id % _PRIME * 48_271 % _PRIME
    titles = select(threads.c.title).where(own).order_by(scattered).limit(_THREAD_TITLES)
    named = sorted(filter(None, connection.scalars(sections)))[:_THREAD_TITLES]
    return "\n".join([*named, *filter(None, connection.scalars(titles))])
