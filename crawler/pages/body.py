"""A post's body: its author's own words, and the people it names."""

import re

from lxml.etree import _Element as Element

from corpus.text.markup.bbcode import people_quoted
from corpus.text.markup.html import words_under

from .layouts import Layout
from .page import text_of

_QUOTED_NICK = re.compile(r"\((.+) @ ")


def own_words(body: Element, layout: Layout) -> str:
    """The text without quotes, code, signature, edit note and link previews."""
    if not _has_markup(body):
        return words_under(body)
    names = "not_own_words", "after_own_words", "mention"
    return words_under(body, *(set(layout.all(name, body)) for name in names))


def people_named(body: Element, layout: Layout) -> list[str]:
    """The nicknames in mentions and quote headers, rendered or not."""
    named = people_quoted("".join(body.itertext()))
    if _has_markup(body):
        headers = (_QUOTED_NICK.search(text_of(top)) for top in layout.all("quote_header", body))
        named += [header[1] for header in headers if header]
        named += [text_of(mark) for mark in layout.all("mention", body)]
    return named


def _has_markup(body: Element) -> bool:
    """Most bodies hold only text, breaks and smileys, and need no selector run on them."""
    return any(child.tag not in ("br", "img") for child in body)
