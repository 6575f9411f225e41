"""A bounded sample of each forum's text, spread over its authors."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from ..database.schema import authors, forums, posts, threads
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
class Sample:
    heading: str  # the forum's name and description
    titles: str  # of its sections and threads
    excerpts: list[Excerpt]

    @property
    def lang(self) -> str:
        return main_language(Counter(excerpt.lang for excerpt in self.excerpts))


class _Member(NamedTuple):
    rank: int  # from their text, so that equal corpora give equal samples
    id: int
    lang: str | None
    posts: int
    words: int


def sample_forums(
    connection: Connection, forum_ids: Collection[int], masker: Masker
) -> dict[int, Sample]:
    members = _members(connection, forum_ids)
    return {
        forum: Sample(
            masker.mask(_heading(connection, forum)),
            masker.mask(_titles(connection, forum)),
            list(_excerpts(connection, forum, members[forum], masker)),
        )
        for forum in track(forum_ids, "Sampling forums", total=len(forum_ids))
    }


def _members(connection: Connection, forum_ids: Collection[int]) -> dict[int, list[_Member]]:
    sources = select(forums.c.source_id).where(forums.c.id.in_(forum_ids))
    present = authors.c.source_id.in_(sources) & ~authors.c.withdrawn
    languages = dict(connection.execute(select(authors.c.id, authors.c.lang).where(present)).all())
    cell = posts.c.author_id, posts.c.forum_id
    members = defaultdict(list)
    for author, forum, first_hash, count, words in connection.execute(
        select(*cell, func.min(posts.c.text_hash), func.count(), func.sum(posts.c.words))
        .where(posts.c.author_id.in_(select(authors.c.id).where(present)))
        .group_by(*cell)
    ):
        if words:
            rank = first_hash % _PRIME
            members[forum].append(_Member(rank, author, languages[author], count, words))
    return members


def _excerpts(
    connection: Connection, forum: int, members: list[_Member], masker: Masker
) -> Iterator[Excerpt]:
    """An equal share from each member in turn, until the sample is full. No post comes twice."""
    share = max(PIECE_WORDS, _SAMPLE_WORDS // max(len(members), 1))
    room = _SAMPLE_WORDS
    seen: set[int] = set()
    for member in sorted(members):
        enough = 2 * share * member.posts // member.words + 1
        words: list[str] = []
        languages = []
        wanted = {"author": member.id, "forum": forum, "posts": enough}
        for text_hash, lang, text in connection.execute(_POSTS, wanted).all():
            if len(words) < share and text_hash not in seen:
                seen.add(text_hash)
                words += masker.mask(text).split()[: share - len(words)]
                languages.append(lang or member.lang)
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
