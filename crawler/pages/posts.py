"""The posts on a page of a thread, or of a member's posts."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice

from lxml.etree import _Element as Element

from .body import own_words, people_named
from .dates import is_timestamp, parse_time
from .frames import POST_ID, frames_around_bodies, marked_frames, time_in, time_of
from .layouts import Layout
from .page import Page, links_in, number_in, pieces_of, profile_id, text_of

_POST_LINK = re.compile(r"(?:#entry|[&;]p=)(\d{1,18})\b")
_MEMBER_CLASS = re.compile(r"\b(?:box_m|user)([1-9]\d{0,17})\b")
_GUEST_CLASS = "box_visitatore"


@dataclass(frozen=True)
class Thread:
    id: int
    title: str | None
    section: str | None


@dataclass
class PagePost:
    """A post as a page shows it. Its text is extracted only when asked for."""

    id: int | None
    author_id: int | None  # None for a guest, and where the page names the author only once
    nickname: str
    posted_at: datetime | None
    _frame: Element = field(repr=False)
    _body: Element | None = field(repr=False)
    _layout: Layout = field(repr=False)

    @property
    def is_readable(self) -> bool:
        return self._body is not None and self.posted_at is not None

    @cached_property
    def text(self) -> str:
        return "" if self._body is None else own_words(self._body, self._layout)

    def nicknames(self) -> list[str]:
        """The author's, and those of the people quoted or mentioned."""
        named = [] if self._body is None else people_named(self._body, self._layout)
        return [self.nickname, *named]

    def thread_id(self) -> int | None:
        """The thread that a post in a list of a member's posts links to."""
        links = (fields for _, fields in links_in(self._frame) if "act" not in fields)
        return next(filter(None, (number_in(fields, "t") for fields in links)), None)

    def thread(self) -> Thread | None:
        """That thread with its title and section, which take longer to find."""
        links = [(link, fields) for link, fields in links_in(self._frame) if "act" not in fields]
        to_thread = [(link, id_) for link, fields in links if (id_ := number_in(fields, "t"))]
        if not to_thread:
            return None
        # A link to the post itself is more often its date or a button than the title.
        named = [link for link, _ in to_thread if text_of(link) and not self._is_date(link)]
        title = min(named, key=lambda link: bool(_POST_LINK.search(link.get("href"))), default=None)
        sections = [text_of(link) for link, fields in links if "f" in fields and "t" not in fields]
        return Thread(to_thread[0][1], text_of(title) or None, sections[-1] if sections else None)

    def _is_date(self, link: Element) -> bool:
        """Whether the link shows the post's date, in any words or as `2 years ago`."""
        if len(link) and any(part is not link for part in self._layout.all("post_time", link)):
            return True
        text, title = " ".join(pieces_of(link)), link.get("title", "")
        if is_timestamp(text) or is_timestamp(title):
            return True
        if self.posted_at is None or str(self.posted_at.year) not in text:
            return False
        return parse_time(text, self.posted_at) in (
            self.posted_at,
            self.posted_at.replace(second=0),
        )


def read_posts(page: Page) -> list[PagePost]:
    """Every post on the page, in its order. This takes the bodies out of the page's tree."""
    posts = [_post(frame, page) for frame in marked_frames(page)]
    if not any(post.is_readable for post in posts):
        loose = (_post(frame, page) for frame in frames_around_bodies(page))
        posts = [post for post in loose if post.posted_at] or posts
    # An advertisement or a script's template can have a post's class.
    return [post for post in posts if post.id or post.posted_at or post.author_id]


def read_readable_posts(page: Page) -> list[PagePost]:
    """The same, or nothing if not one post has both a body and a date."""
    posts = read_posts(page)
    return posts if any(post.is_readable for post in posts) else []


def read_thread(page: Page, thread_id: int) -> Thread:
    """The title and section at the head of a thread's page."""
    sections = [link for link in page.all("thread_section") if "f=" in link.get("href", "")]
    return Thread(
        thread_id, page.text_of("thread_title"), text_of(sections[-1]) if sections else None
    )


def read_owner(page: Page) -> int | None:
    """The member whose posts the page lists."""
    classes = " ".join(header.get("class") or "" for header in page.all("posts_owner")[:1])
    return _number(_MEMBER_CLASS.search(classes))


def _post(frame: Element, page: Page) -> PagePost:
    body = page.layout.one("post_body", frame)
    if body is not None and body is not frame:
        # Links and dates in a body belong to what it quotes.
        body.getparent().remove(body)
    author = page.layout.one("post_author", frame)
    return PagePost(
        _post_id(frame),
        _author_id(frame, author),
        _nickname(author),
        time_in(page, frame) or _time_in_body(page, body),
        frame,
        body,
        page.layout,
    )


def _post_id(frame: Element) -> int | None:
    for element in (frame, *islice(frame.iterancestors(), 3), *frame.iter("a")):
        if match := POST_ID.fullmatch(element.get("id") or element.get("name") or ""):
            return int(match[1])
    return _number(_POST_LINK.search(" ".join(link.get("href", "") for link in frame.iter("a"))))


def _author_id(frame: Element, author: Element | None) -> int | None:
    classes = frame.get("class", "")
    if _GUEST_CLASS in classes:
        return None
    for _, fields in links_in(author) if author is not None else ():
        if user_id := profile_id(fields):
            return user_id
    return _number(_MEMBER_CLASS.search(classes))


def _nickname(author: Element | None) -> str:
    """In a list of a member's posts, the author's place may hold the thread's title."""
    is_title = author is not None and any("t" in fields for _, fields in links_in(author))
    return "" if is_title else text_of(author)


def _time_in_body(page: Page, body: Element | None) -> datetime | None:
    stamps = () if body is None else page.layout.all("time_in_body", body)
    return next(filter(None, (time_of(page, stamp) for stamp in stamps)), None)


def _number(match: re.Match[str] | None) -> int | None:
    return int(match[1]) if match else None
