"""The posts on a page of a thread, or of a member's posts."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice, pairwise

from lxml.etree import _Element as Element

from .body import own_words, people_named
from .dates import parse_time
from .layouts import Layout
from .page import Page, links_in, number_in, parse_html, pieces_of, profile_id, text_of

_POST_CLASS = r"""(?i:class)=["']?(?:[\w -]* )?post[\s"'>]"""
_POST_COUNT = re.compile(r"""class=["']?post[\s"'>]""")
_POST_START = re.compile(
    rf"""(?i:<table[^<>]*\bid=["']?ee\d+[^<>]*>\s*(?:<tbody>\s*)?<tr[^<>]*>\s*)?"""
    rf"<\w+ [^<>]*?{_POST_CLASS}"
)
_POST_ID = re.compile(r"(?:ee|entry)(\d{1,18})")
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
        """The writer's, and those of the people quoted or mentioned."""
        named = [] if self._body is None else people_named(self._body, self._layout)
        return [self.nickname, *named]

    def thread(self) -> Thread | None:
        """The thread that a post in a list of a member's posts links to."""
        thread_id = title = section = None
        for link, fields in links_in(self._frame):
            if "act" in fields:
                continue
            if number := number_in(fields, "t"):
                thread_id = thread_id or number
                if not title and not link.get("title", "")[:1].isdigit():
                    title = text_of(link)
            elif "f" in fields:
                section = text_of(link)
        return Thread(thread_id, title or None, section) if thread_id else None


def read_posts(page: Page) -> list[PagePost]:
    """Every post on the page, in its order. This takes the bodies out of the page's tree."""
    frames = page.all("post")
    if _is_damaged(page, frames):
        frames = _parsed_apart(page) or frames
    posts = [_post(frame, page) for frame in frames]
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


def _is_damaged(page: Page, frames: list[Element]) -> bool:
    """Whether a post's broken markup has swallowed the posts after it."""
    if len(frames) < len(_POST_COUNT.findall(page.source)):
        return True
    return any(earlier in later.iterancestors(earlier.tag) for earlier, later in pairwise(frames))


def _parsed_apart(page: Page) -> list[Element]:
    """Cut the source where each post starts, so that none can harm another."""
    starts = [match.start() for match in _POST_START.finditer(page.source)]
    pieces = (page.source[start:end] for start, end in pairwise([*starts, len(page.source)]))
    frames = (page.layout.one("post", parse_html(piece)) for piece in pieces)
    return [frame for frame in frames if frame is not None]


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
        _posted_at(page, "post_time", frame) or _posted_at(page, "time_in_body", body),
        frame,
        body,
        page.layout,
    )


def _post_id(frame: Element) -> int | None:
    for element in (frame, *islice(frame.iterancestors(), 3), *frame.iter("a")):
        if match := _POST_ID.fullmatch(element.get("id") or element.get("name") or ""):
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


def _posted_at(page: Page, selector: str, scope: Element | None) -> datetime | None:
    for element in () if scope is None else page.layout.all(selector, scope):
        stated = element.get("datetime") or element.get("title") or ""
        if moment := parse_time(stated, page.now) or parse_time(
            " ".join(pieces_of(element)), page.now
        ):
            return moment
    return None


def _number(match: re.Match[str] | None) -> int | None:
    return int(match[1]) if match else None
