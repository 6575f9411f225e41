"""The pages that lead to others: directory, index, section and member list."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from lxml import etree
from lxml.etree import _Element as Element

from .counts import count_in, labelled_count, read_section_size
from .directory import ListedForum, read_directory
from .members import Member, read_members
from .notices import read_notice
from .page import Page, links_in, number_in, pieces_of, profile_id, query_of, row_of, text_of
from .pager import jumps

__all__ = [
    "ListedForum",
    "ListedThread",
    "Member",
    "is_section",
    "read_account_links",
    "read_directory",
    "read_forum",
    "read_members",
    "read_sections",
    "read_threads",
]

_ACCOUNT_LINKS = etree.XPath(
    "//a/@href[contains(., '//accounts.')] | //form/@action[contains(., '//accounts.')]"
)
_CANONICAL = etree.XPath("//link[@rel='canonical']/@href")


@dataclass(frozen=True)
class ListedThread:
    id: int
    posts: int | None
    starter_id: int | None = None
    nicknames: tuple[str, ...] = ()  # the starter's and the last poster's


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
    links = _own_links(page, [page.content])
    ids = (number_in(fields, "f") for _, fields in links if "t" not in fields)
    return list(dict.fromkeys(filter(None, ids)))


def read_threads(page: Page) -> list[ListedThread]:
    """A section's rows. A thread's page links to threads too, and so may a notice."""
    if page.in_content("post"):
        return []
    threads: dict[int, ListedThread] = {}
    for links in page.layout.choices("thread_link", page.content):
        for link, fields in _own_links(page, links):
            thread_id = number_in(fields, "t")
            if thread_id and thread_id not in threads and not _is_last_post(link, fields):
                threads[thread_id] = _listed_thread(page, thread_id, row_of(link))
        if threads:
            break
    is_doubtful = all(row.posts is None for row in threads.values())
    if is_doubtful and not page.in_content("section") and read_notice(page):
        return []
    return list(threads.values())


def is_section(page: Page) -> bool:
    """Whether a page that lists no threads is a section all the same, and so really is empty."""
    notice = read_notice(page)
    if notice not in (None, "no_results"):
        return False
    size = read_section_size(page)
    signs = notice or page.in_content("section") or read_sections(page)
    return bool(signs) if size is None else size == 0


def _is_last_post(link: Element, fields: dict[str, str]) -> bool:
    """A subsection's row links to its latest post, in a thread that is not this section's."""
    is_cell = any("zz" in box.get("class", "").split() for box in link.iterancestors("td", "div"))
    return is_cell or fields.get("view") in ("old", "new")


def _listed_thread(page: Page, thread_id: int, row: Element) -> ListedThread:
    cells = page.layout.all("thread_starter", row)
    starters = (profile_id(fields) for cell in cells for _, fields in links_in(cell))
    names = (text_of(link) for link, fields in links_in(row) if profile_id(fields))
    return ListedThread(
        thread_id,
        _thread_size(page, row),
        next(filter(None, starters), None),
        tuple(dict.fromkeys(filter(None, names))),
    )


def _thread_size(page: Page, row: Element) -> int | None:
    replies = count_in(
        " ".join(p for cell in page.layout.all("replies", row) for p in pieces_of(cell))
    )
    if replies is None:
        replies = labelled_count(row, "replies")
    return None if replies is None else replies + 1


def _own_links(page: Page, scopes: list[Element]) -> Iterator[tuple[Element, dict[str, str]]]:
    """The links that stay on this forum and do nothing but show a page."""
    paged = (jump[1].strip("'\"") for jump in jumps(page))
    hosts = {"", *map(_host, (page.url, *_CANONICAL(page.root), *paged))}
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
