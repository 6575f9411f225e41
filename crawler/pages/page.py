"""A page: its bytes decoded, its markup parsed and its layout recognised."""

import re
from collections.abc import Iterator
from copy import deepcopy
from datetime import datetime
from functools import cached_property
from urllib.parse import urlsplit

from lxml import etree
from lxml.etree import _Element as Element

from corpus.text.markup.html import parse_html

from .decoding import decode
from .layouts import Layout, Layouts

_DECLARED_LAYOUT = re.compile(r"""ff_layout["']?\s*[=:]\s*["']?(\d)\b""")
_BOARD_ID = re.compile(r"""ff_cid["']?\s*[=:]\s*["']?([1-9]\d{0,17})\b""")
_CUSTOM_HTML = re.compile(r"""ffHtml(?P<part>Top|Logo|Bottom)(?P<end>Start|End)["']?\s*>""")
_STYLE = re.compile(r"<style\b[^<]*+</style>")
_FIELD = re.compile(r"[?&;](\w+)=([^&#]*)")
_VISIBLE_TEXT = etree.XPath(
    "descendant-or-self::text()[not(parent::script or parent::style)]", smart_strings=False
)
_MOBILE = 0


class Page:
    """One HTML page. `now` is when it was served, which gives `Oggi` its meaning.

    `source` is the page as served; `markup` and its tree `root` lack the board's own header and
    footer, and `content` lacks the platform's menus too.
    """

    def __init__(
        self, body: bytes, layouts: Layouts, *, now: datetime, url: str = "", content_type: str = ""
    ) -> None:
        self.url = url
        self.now = now
        self.source = decode(body, content_type)
        self.markup = _without_custom_html(_without_head_styles(self.source))
        self.root = parse_html(self.markup)
        declared = _DECLARED_LAYOUT.search(self.source)
        if declared:
            known = layouts.numbered(int(declared[1]))
        elif urlsplit(url).path.endswith("/m/"):
            known = layouts.numbered(_MOBILE)
        else:
            known = layouts.marked(self.root)
        self.layout: Layout = known or layouts.common
        self.layout_name = known.name if known else None
        self.declares_unknown_layout = bool(declared) and not known

    @property
    def board_id(self) -> int | None:
        """The platform's number for the forum, which stays when its address changes."""
        declared = _BOARD_ID.search(self.markup)
        return int(declared[1]) if declared else None

    @cached_property
    def content(self) -> Element:
        content = deepcopy(self.root)
        for box in self.layout.all("furniture", content):
            if box.tag not in ("html", "body"):
                box.clear(keep_tail=True)
        return content

    def all(self, name: str) -> list[Element]:
        return self.layout.all(name, self.root)

    def in_content(self, name: str) -> list[Element]:
        return self.layout.all(name, self.content)

    def text_of(self, name: str) -> str | None:
        """The text of the first element that the selector `name` finds."""
        return text_of(self.layout.one(name, self.root)) or None


def _without_head_styles(source: str) -> str:
    """They are half of a real page, which is scanned several times."""
    head, opening, body = source.partition("<body")
    return _STYLE.sub("", head) + opening + body


def _without_custom_html(source: str) -> str:
    """`source` without the header and footer that the board's owner wrote.

    They can hold anything. The platform sets an empty marker at either end of each.
    """
    kept, position, opened = [], 0, {}
    for marker in _CUSTOM_HTML.finditer(source):
        tag = source.rfind("<", 0, marker.start())
        if marker["end"] == "Start":
            opened[marker["part"]] = tag
        elif (start := opened.pop(marker["part"], -1)) >= position:
            kept.append(source[position:start])
            position = tag
    return "".join([*kept, source[position:]])


def pieces_of(element: Element) -> list[str]:
    """The visible text nodes under `element`, with their spacing evened."""
    return [" ".join(words) for text in _VISIBLE_TEXT(element) if (words := text.split())]


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def query_of(url: str) -> dict[str, str]:
    """The fields of a link, in lower case."""
    return dict(_FIELD.findall(url.lower()))


def number_in(fields: dict[str, str], name: str) -> int | None:
    value = fields.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 19 else None


def links_in(element: Element) -> Iterator[tuple[Element, dict[str, str]]]:
    """Each link at or under `element`, with its fields."""
    for link in element.iter("a"):
        yield link, query_of(link.get("href", ""))


def profile_id(fields: dict[str, str]) -> int | None:
    """The user whose profile a link leads to. A private-message button is no such link."""
    return (number_in(fields, "mid") or None) if fields.get("act") == "profile" else None


def row_of(element: Element) -> Element:
    """The list item or table row that `element` is or lies in; failing that, itself."""
    if element.tag in ("li", "tr"):
        return element
    return next(element.iterancestors("li", "tr"), element)


def shape_of(element: Element) -> tuple[str, ...]:
    """What the rows of one listing share."""
    return tuple(parent.tag for parent in element.iterancestors())
