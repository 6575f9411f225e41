"""The platform's directory of forums."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from lxml.etree import _Element as Element

from corpus.addresses import NETWORKS, network_of, site_of

from ..targets import is_local
from .page import Page, pieces_of, shape_of, text_of

_SERVICES = frozenset({"accounts", "img", "index", "m", "support", "supporto", "top", "upload"})
_FEWEST_BESIDE_THE_LIST = 3


@dataclass(frozen=True)
class ListedForum:
    url: str
    name: str | None = None
    description: str | None = None


def read_directory(page: Page) -> list[ListedForum]:
    """The forums in the page's order: those of its rows, or else any that it links to."""
    forums: dict[str, ListedForum] = {}
    rows = page.all("directory_row")
    for link, row in _first_links(page, rows) if rows else _listed_links(page):
        url, name = _target(page, link), text_of(link)
        if url not in forums or not forums[url].name:  # A logo may come before the name.
            about = " ".join(piece for piece in pieces_of(row) if piece != name)
            forums[url] = ListedForum(url, name, about)
    return list(forums.values())


def _first_links(page: Page, rows: list[Element]) -> list[tuple[Element, Element]]:
    found = []
    for row in rows:
        links = [link for link in row.iter("a") if _target(page, link)]
        links = [link for link in links if _is_forum(page, link)] or links
        found += [(link, row) for link in links if link.get("href") == links[0].get("href")]
    return found


def _listed_links(page: Page) -> list[tuple[Element, Element]]:
    """Links set out alike, most of them to the platform. The rest are on custom domains."""
    links = [link for link in page.content.iter("a") if _is_front_page(page, link)]
    alike = defaultdict(list)
    for link in links:
        alike[shape_of(link)].append(link)
    forums = {shape: sum(_is_forum(page, link) for link in group) for shape, group in alike.items()}
    fewest = min(max(forums.values(), default=0), _FEWEST_BESIDE_THE_LIST)
    listed = {shape for shape, count in forums.items() if fewest <= count >= len(alike[shape]) / 2}
    return [(link, _own_box(link)) for link in links if shape_of(link) in listed]


def _own_box(link: Element) -> Element:
    """The widest element around `link` that links to no other front page."""
    box = link
    for parent in link.iterancestors():
        hrefs = (other.get("href", "") for other in parent.iter("a"))
        if parent.tag == "body" or any("?" not in to and to != link.get("href") for to in hrefs):
            break
        box = parent
    return box


def _is_front_page(page: Page, link: Element) -> bool:
    url = _target(page, link)
    parts, site = urlsplit(url), site_of(url)
    if not site or parts.query or site in NETWORKS or url == urljoin(page.url, "/"):
        return False
    if network_of(url):
        return site.partition(".")[0] not in _SERVICES and parts.path in ("", "/", "/m/")
    return not parts.path or parts.path.endswith("/")


def _is_forum(page: Page, link: Element) -> bool:
    url = _target(page, link)
    return _is_front_page(page, link) and bool(network_of(url) or is_local(url))


def _target(page: Page, link: Element) -> str:
    with suppress(ValueError):
        if href := link.get("href", "").strip():
            return str(urljoin(page.url, href))
    return ""
