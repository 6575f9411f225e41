"""A post's body: its writer's own words, and the people it names."""

import re

from lxml.etree import _Element as Element
from lxml.etree import iterwalk

from corpus.text import is_word

from .layouts import Layout
from .page import text_of

_BREAK, _EDGE = "\x01", "\x02"  # stand for `br` and a block's edge while spacing is evened
_BREAKS = re.compile(f" ?[{_BREAK}{_EDGE}][{_BREAK}{_EDGE} ]*")
_BLOCKS = frozenset(
    {"blockquote", "center", "dd", "div", "dl", "dt", "fieldset", "hr", "legend", "li", "ol", "p"}
    | {"pre", "table", "td", "th", "tr", "ul", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_NOT_TEXT = frozenset({"iframe", "noscript", "plaintext", "script", "style", "textarea", "xmp"})
_SMILEY_CODE = re.compile(r"[:;]\S{1,40}")
_QUOTED_NICK = re.compile(r"\((.+) @ ")


def own_words(body: Element, layout: Layout) -> str:
    """The text without quotes, code, signature, edit note and link previews."""
    if not len(body):
        return " ".join((body.text or "").split())
    marked = _has_markup(body)
    skipped, ends, mentions = (
        set(layout.all(name, body) if marked else ())
        for name in ("not_own_words", "after_own_words", "mention")
    )
    parts = []
    walk = iterwalk(body, events=("start", "end"))
    for event, element in walk:
        if element in ends:
            break
        if element.tag in _BLOCKS:
            parts.append(_EDGE)
        if event == "end":
            parts.append("" if element is body else element.tail or "")
        elif element in skipped or element.tag in _NOT_TEXT:
            walk.skip_subtree()
            parts.append(" ")
        elif element in mentions:
            walk.skip_subtree()
            parts.append(_mention(element, "".join(parts[-2:])))
        else:
            parts.append(_opening(element))
    text = " ".join("".join(parts).split())
    return _BREAKS.sub(lambda run: "\n" * max(1, run[0].count(_BREAK)), text).strip()


def people_named(body: Element, layout: Layout) -> list[str]:
    """The nicknames in mentions and quote headers."""
    if not _has_markup(body):
        return []
    headers = (_QUOTED_NICK.search(text_of(top)) for top in layout.all("quote_header", body))
    mentioned = [text_of(mark) for mark in layout.all("mention", body)]
    return mentioned + [header[1] for header in headers if header]


def _has_markup(body: Element) -> bool:
    """Most bodies hold only text, breaks and smileys, and need no selector run on them."""
    return any(child.tag not in ("br", "img") for child in body)


def _opening(element: Element) -> str:
    if element.tag == "br":
        return _BREAK
    if element.tag == "img":
        code = element.get("alt", "").strip()
        return f" {code} " if _is_smiley(code, element.get("src", "")) else " "
    return element.text or ""


def _is_smiley(code: str, source: str) -> bool:
    """Smileys have no class. Another picture's `alt` is a word or a file name."""
    if "/emoticons/" in source or _SMILEY_CODE.fullmatch(code):
        return True
    return len(code) < 8 and not is_word(code)


def _mention(mark: Element, before: str) -> str:
    """Written with an at sign, so that masking knows it even if the nickname is a plain word."""
    return ("" if before.endswith("@") else "@") + text_of(mark).removeprefix("@")
