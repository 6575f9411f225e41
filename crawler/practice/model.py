"""The people and posts of a practice network, and which of them a right crawl keeps."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import count
from typing import Literal, NamedTuple

from corpus.ages import age_on, is_plausible
from corpus.text import count_words
from corpus.text.markup.bbcode import without_quotes

_BOARD_IDS = count(574_001)


@dataclass(eq=False)
class Member:
    id: int
    nickname: str
    birth_date: date
    gender: str | None = None
    shows: Literal["date", "no_year", "nothing"] = "date"
    deleted: bool = False
    closed: bool = False  # the profile, to guests

    @property
    def has_public_age(self) -> bool:
        shown = self.shows == "date" and not (self.deleted or self.closed)
        return shown and is_plausible(self.birth_date, date.today())


@dataclass(frozen=True)
class Thread:
    id: int
    title: str
    section_id: int
    section: str


@dataclass(eq=False, slots=True)
class Post:
    """`text` is the author's own words. The rest of the body is not."""

    id: int
    author: Member | None  # None for a guest
    time: datetime
    thread: Thread
    text: str
    quotes: tuple[str, ...] = ()  # each nested in the one before
    code: str | None = None
    signature: str | None = None
    edited: bool = False
    markup: str | None = None  # served in place of the whole body, as it is


@dataclass(eq=False)
class Forum:
    name: str
    description: str = ""
    layout: Literal["quirks", "standard", "mobile"] = "standard"
    encoding: str = "utf-8"
    language: Literal["it", "en", "es"] = "it"
    network: str | None = "forumfree.it"  # None: a custom domain whose pages do not tell
    members: list[Member] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    robots: str | None = "User-agent: *\nDisallow: /?act=Post\n"
    members_a_page: int = 30
    lists_counts: bool = True  # whether the member list shows each one's number of posts
    newest_first: bool = True  # the order of a member's posts
    real_size: bool = False  # pads each page with menus and styles, as real ones are
    excerpt_words: int | None = None  # where a member's list of posts cuts each one
    board_id: int = field(default_factory=lambda: next(_BOARD_IDS))


class PostIndex:
    """A forum's posts by author and by thread, oldest first."""

    def __init__(self, forum: Forum) -> None:
        self.posts = list(forum.posts)
        self.by_author: dict[Member | None, list[Post]] = defaultdict(list)
        self.by_thread: dict[int, list[Post]] = defaultdict(list)
        for post in sorted(forum.posts, key=lambda post: (post.time, post.id)):
            self.by_author[post.author].append(post)
            self.by_thread[post.thread.id].append(post)
        self.threads = [posts[0].thread for posts in self.by_thread.values()]
        self.sections = {thread.section_id: thread.section for thread in self.threads}


class Kept(NamedTuple):
    """A post as a crawl should store it, its spacing aside."""

    forum: str  # the name
    user_id: int
    posted_at: datetime
    age: int
    gender: str | None
    text: str


@dataclass
class Network:
    forums: list[Forum]

    def expected(self, *, min_words: int = 20, min_age: int = 18) -> list[Kept]:
        """What a right crawl keeps, sorted."""
        return sorted(
            Kept(forum.name, author.id, post.time, age, author.gender, " ".join(text.split()))
            for forum in self.forums
            for post in forum.posts
            if (author := post.author)
            and author.has_public_age
            and (age := age_on(post.time, author.birth_date)) >= min_age
            and count_words(text := without_quotes(post.text)) >= min_words
        )
