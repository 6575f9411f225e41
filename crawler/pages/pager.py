"""What a page says about the pages after it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from urllib.parse import unquote

from lxml.etree import _Element as Element

from .page import Page, links_in, number_in, pieces_of, query_of

_JUMP = re.compile(r"page_jump\(\s*(.*?)\s*,\D{0,3}(\d{1,9})\D{0,3},\D{0,3}([1-9]\d{0,3})\b")
_CALL = re.compile(r"page_jump\([^<>]{0,300}")
_FARTHEST = 10**8
_COUNTER = re.compile(r"\(?(\d{1,9}) ?/ ?(\d{1,9})\)?")


@dataclass(frozen=True)
class Pager:
    """`step` is how far on the next page starts, if there is one; `pages` is their number."""

    step: int | None = None
    pages: int | None = None


def read_pager(page: Page, start: int, rows: int) -> Pager:
    """The pager of a page that starts at `start` and holds `rows` rows.

    Numbered links can point at the wrong page and `li.next` can go missing, so `page_jump`
    comes first and a counter such as `3/40` is enough.
    """
    in_thread = "t" in query_of(page.url)
    for jump in jumps(page):
        # A section has a small pager beside each long thread.
        if in_thread or "t" not in query_of(jump[1]):
            pages, step = int(jump[2]), int(jump[3])
            return Pager(step if start + step < pages * step else None, pages)
    onward = page.all("next_page")
    boxes = page.all("pager") or [box for link in onward[:1] for box in link.iterancestors("ul")]
    texts = (text for box in boxes for text in pieces_of(box))
    counter = next(filter(None, map(_COUNTER.fullmatch, texts)), None)
    total = int(counter[2]) if counter else None
    if ahead := _nearest(onward, start, in_thread):
        return Pager(ahead, total)
    if ahead := _nearest(boxes, start, in_thread):
        return Pager(min(ahead, rows or ahead), total)
    goes_on = counter and int(counter[1]) < int(counter[2])
    return Pager(rows if goes_on and rows else None, total)


def jumps(page: Page) -> Iterator[re.Match[str]]:
    """The calls inside a tag, be it in `href` or `onclick`. One in a post's text is not."""
    source = page.markup
    for call in _CALL.finditer(source):
        in_tag = source.rfind("<", 0, call.start()) > source.rfind(">", 0, call.start())
        if in_tag and (jump := _JUMP.match(unquote(unescape(call[0])))):
            yield jump


def _nearest(scopes: list[Element], start: int, in_thread: bool) -> int | None:
    """How far ahead the nearest later page linked from `scopes` starts."""
    starts = (
        number_in(fields, "st") or 0
        for scope in scopes
        for _, fields in links_in(scope)
        if in_thread or "t" not in fields
    )
    return min((later - start for later in starts if start < later < _FARTHEST), default=None)
