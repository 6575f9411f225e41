"""The pages that lead to others: directory, index, section and member list."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from lxml import etree
from lxml.etree import _Element as Element

from .counts import count_in, labelled_count, only_count
from .notices import read_notice
from .page import Page, links_in, number_in, pieces_of, profile_id, query_of, text_of

_ACCOUNT_LINKS = etree.XPath(
    "//a/@href[contains(., '//accounts.')] | //form/@action[contains(., '//accounts.')]"
)
_CANONICAL = etree.XPath("//link[@rel='canonical']/@href")


@dataclass(frozen=True)
class ListedForum:
    url: str
    name: str | None = None
    description: str | None = None


@dataclass(frozen=True)
class ListedThread:
    id: int
    posts: int | None


@dataclass(frozen=True)
class Member:
    id: int
    nickname: str
    posts: int | None  # None where the list does not say


def read_directory(page: Page) -> list[ListedForum]:
    forums = []
    for row in page.all("directory_row"):
        link = row.find(".//a[@href]")
        if link is not None and _host(link.get("href")) is not None:
            name = text_of(link)
            about = " ".join(piece for piece in pieces_of(row) if piece != name)
            forums.append(ListedForum(urljoin(page.url, link.get("href")), name, about))
    return forums


def read_forum(page: Page) -> ListedForum:
    """What the index says of its forum."""
    about = page.layout.one("forum_description", page.root)
    description = None if about is None else about.get("content") or text_of(about)
    title = text_of(page.root.find(".//title"))
    name = page.text_of("forum_name")
    # A breadcrumb may begin with a mere "Home".
    return ListedForum(page.url, name if name and name in title else title or name, description)


def read_account_links(page: Page) -> list[str]:
    """The links to log in or register, whose host is the network's own."""
    links = map(str, _ACCOUNT_LINKS(page.root))
    return [link for link in links if query_of(link).get("act") in ("login", "reg")]


def read_sections(page: Page) -> list[int]:
    """The sections that an index or a section links to."""
    links = _own_links(page, [page.root])
    ids = (number_in(fields, "f") for _, fields in links if "t" not in fields)
    return list(dict.fromkeys(filter(None, ids)))


def read_threads(page: Page) -> list[ListedThread]:
    threads: dict[int, ListedThread] = {}
    for links in page.layout.choices("thread_link", page.root):
        for link, fields in _own_links(page, links):
            if (thread_id := number_in(fields, "t")) and thread_id not in threads:
                threads[thread_id] = ListedThread(thread_id, _thread_size(page, _row_of(link)))
        if threads:
            break
    return list(threads.values())


def read_members(page: Page) -> list[Member]:
    """The rows of a member list.

    Menus and footers link to profiles too. The list is the largest set of rows built alike,
    and one with counts of posts is preferred.
    """
    for candidates in page.layout.choices("member_row", page.root):
        alike: dict[tuple[str, ...], dict[int, Member]] = defaultdict(dict)
        for row in dict.fromkeys(_member_rows(candidates)):
            member = _member(page, row)
            alike[tuple(parent.tag for parent in row.iterancestors())][member.id] = member
        if alike:
            lists = [list(members.values()) for members in alike.values()]
            members = max(lists, key=lambda rows: (_counted(rows), len(rows)))
            is_footer = len(members) < 3 and not _counted(members) and read_notice(page)
            return [] if is_footer else members
    return []


def _counted(members: list[Member]) -> int:
    return sum(member.posts is not None for member in members)


def _member_rows(candidates: list[Element]) -> Iterator[Element]:
    """The innermost candidates that link to a profile, widened to the list item they are in."""
    among = set(candidates)
    for candidate in candidates:
        if _people_in(candidate) and not any(
            inner in among and _people_in(inner) for inner in candidate.iterdescendants("tr", "li")
        ):
            row = _row_of(candidate)
            yield row if len(_people_in(row)) == 1 else candidate


def _people_in(row: Element) -> list[int]:
    ids = (profile_id(fields) for _, fields in links_in(row))
    return list(dict.fromkeys(filter(None, ids)))


def _member(page: Page, row: Element) -> Member:
    user_id = _people_in(row)[0]
    names = (text_of(link) for link, fields in links_in(row) if profile_id(fields) == user_id)
    nickname = next(filter(None, names), "")
    posts = count_in(text_of(page.layout.one("member_posts", row)))
    if posts is None:
        posts = labelled_count(row, "posts")
    return Member(user_id, nickname, only_count(row, nickname) if posts is None else posts)


def _thread_size(page: Page, row: Element) -> int | None:
    replies = count_in(
        " ".join(p for cell in page.layout.all("replies", row) for p in pieces_of(cell))
    )
    if replies is None:
        replies = labelled_count(row, "replies")
    return None if replies is None else replies + 1


def _row_of(element: Element) -> Element:
    if element.tag in ("li", "tr"):
        return element
    return next(element.iterancestors("li", "tr"), element)


def _own_links(page: Page, scopes: list[Element]) -> Iterator[tuple[Element, dict[str, str]]]:
    """The links that stay on this forum and do nothing but show a page."""
    hosts = {"", _host(page.url), *map(_host, _CANONICAL(page.root))}
    for scope in scopes:
        for link, fields in links_in(scope):
            href = link.get("href", "")
            if fields and "act" not in fields and "rss.php" not in href and _host(href) in hosts:
                yield link, fields


def _host(url: str) -> str | None:
    try:
        return urlsplit(url).netloc.lower()
    except ValueError:
        return None
