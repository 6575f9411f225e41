"""The kinds of page that a crawl reads, and their addresses."""

from enum import StrEnum


class Kind(StrEnum):
    DIRECTORY = "directory"
    INDEX = "index"
    SECTION = "section"
    THREAD = "thread"
    MEMBERS = "member list"
    PROFILE = "profile"
    POSTS = "member's posts"


POSTS_A_PAGE = 15

_QUERIES = {
    Kind.INDEX: "",
    Kind.SECTION: "?f={}",
    Kind.THREAD: "?t={}",
    Kind.MEMBERS: "?act=Members",
    Kind.PROFILE: "?act=Profile&MID={}",
    Kind.POSTS: "?act=Search&MID={}",
}


def page_url(base: str, kind: Kind, item: int | None = None, start: int = 0) -> str:
    """The address of a page. Links are never followed as found: only their numbers are used.

    For the directory, `base` is its first page and `start` a page number.
    """
    if kind is Kind.DIRECTORY:
        return f"{base}{'&' if '?' in base else '?'}p={start}" if start else base
    return base + _QUERIES[kind].format(item) + (f"&st={start}" if start else "")
