"""A page: its bytes decoded, its markup parsed and its layout recognised."""

import codecs
import re
from collections.abc import Iterator
from datetime import datetime
from urllib.parse import urlsplit

from lxml import etree
from lxml.etree import _Element as Element
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from .layouts import Layout, Layouts

_DECLARED_LAYOUT = re.compile(r"""ff_layout["']?\s*[=:]\s*["']?(\d)\b""")
_FIELD = re.compile(r"[?&;](\w+)=([^&#]*)")
_VISIBLE_TEXT = etree.XPath(
    "descendant-or-self::text()[not(parent::script or parent::style)]", smart_strings=False
)
_MOBILE = 0
_AS_WINDOWS_1252 = "as-windows-1252"


class Page:
    """One HTML page. `now` is when it was served, which gives `Oggi` its meaning."""

    def __init__(
        self, body: bytes, layouts: Layouts, *, now: datetime, url: str = "", content_type: str = ""
    ) -> None:
        self.url = url
        self.now = now
        self.source = decode(body, content_type)
        self.root = parse_html(self.source)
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

    def all(self, name: str) -> list[Element]:
        return self.layout.all(name, self.root)

    def text_of(self, name: str) -> str | None:
        """The text of the first element that the selector `name` finds."""
        return text_of(self.layout.one(name, self.root)) or None


def decode(body: bytes, content_type: str = "") -> str:
    """The page's text, even under a wrong declaration.

    Other encodings are almost never valid UTF-8, so what decodes as that is that. Failing it the
    header decides, then the meta tag; bytes that do not fit are the platform's windows-1252.
    """
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        declared = http_content_type_encoding(content_type) or html_body_declared_encoding(body)
        return body.decode(declared or "cp1252", _AS_WINDOWS_1252)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "ignore"), error.end


codecs.register_error(_AS_WINDOWS_1252, _as_windows_1252)


def parse_html(source: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root = etree.fromstring(source.encode(errors="replace") or b"<p>", parser)
    return etree.Element("html") if root is None else root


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
