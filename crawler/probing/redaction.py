"""Pages fit for a bug report: the markup stays, and whatever could name a person is replaced.

Nothing is trusted to be harmless. Only the platform's own words, the names of tags and classes,
and the shape of dates, numbers and links are kept.
"""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from bs4.element import Doctype, NavigableString, Tag

from corpus.addresses import network_of
from corpus.text.months import MONTHS

from ..kinds import Kind
from ..pages.page import Page
from ..pages.phrases import LANGUAGES

_KNOWN_WORDS = {
    word
    for language in LANGUAGES.values()
    for name, phrases in language.items()
    for word in re.findall(r"\w+", " ".join(phrases))
    if name not in ("male", "female")
} | {"am", "pm", "t", "citazione", "quote", "codice", "spoiler", "inviato", "posted", "modificato"}
_GENDER_WORDS = {
    word: words["male"][0]
    for words in LANGUAGES.values()
    for word in words["male"] + words["female"]
}
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_DECLARATIONS = re.compile(r"\bff_(?:layout|lang)\s*=\s*\d")
_PAGE_JUMP = re.compile(r"(page_jump\(\s*['\"])(.*?)(['\"][\d\s,]*\))")
_LINK_FIELD = re.compile(r"\b(?:(act)=([A-Za-z]+)|(st)=(\d+)|(?i:(mid|t|f|p))=(\d+))")
_KEPT_AS_IS = ("align", "colspan", "rel", "type", "http-equiv")


def save_pages(pages: Iterable[tuple[Kind, Page]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    redactor = Redactor()
    for number, (kind, page) in enumerate(pages, 1):
        path = folder / f"{number:02}-{kind.name.lower()}.html"
        path.write_text(redactor.redact(page.source), encoding="utf-8")


class Redactor:
    """Gives each id the same stand-in on every page, so that the pages still fit together."""

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}
        self._numbers = count(101)

    def redact(self, source: str) -> str:
        soup = BeautifulSoup(source, "lxml")
        for node in list(soup.descendants):
            if isinstance(node, Tag):
                kept = ((name, self._attribute(name, node)) for name in node.attrs)
                node.attrs = {name: value for name, value in kept if value is not None}
            elif type(node) is NavigableString:
                node.replace_with(self._text(node))
            elif isinstance(node, NavigableString) and not isinstance(node, Doctype):
                # A script, a style or a comment.
                node.replace_with("; ".join(_DECLARATIONS.findall(node)))
        return str(soup)

    def _attribute(self, name: str, tag: Tag) -> str | None:
        value = " ".join(tag.get_attribute_list(name))
        if name in _KEPT_AS_IS:
            return value
        if name in ("class", "id", "data-uid"):
            return self._ids(value).replace("female", "male")
        if name in ("title", "datetime", "alt"):
            return self._text(value)
        if name in ("href", "onclick") and (jump := _PAGE_JUMP.search(value)):
            return f"javascript:{jump[1]}{self._link(jump[2])}{jump[3]}"
        return self._link(value) if name in ("href", "action") else None

    def _link(self, url: str) -> str:
        try:
            parts = urlsplit(url)
        except ValueError:
            return "#"
        fields = [
            match[0] if match[1] or match[3] else self._ids(match[0])
            for match in _LINK_FIELD.finditer(parts.query)
        ]
        accounts = network_of(url) and re.fullmatch(r"accounts\.\w+\.\w+", parts.netloc)
        entry = re.fullmatch(r"entry\d+", parts.fragment)
        return (
            (f"https://{parts.netloc}" if accounts else "")
            + ("/m/" if parts.path == "/m/" else "/")
            + (f"?{'&'.join(fields)}" if fields else "")
            + (f"#{self._ids(parts.fragment)}" if entry else "")
        )

    def _ids(self, text: str) -> str:
        return re.sub(r"(?<=box_m)\d+|(?<=user)\d+|(?<==)\d+|^\d+$|\d{2,}", self._stand_in, text)

    def _stand_in(self, number: re.Match[str]) -> str:
        if number[0] not in self._stand_ins:
            self._stand_ins[number[0]] = str(next(self._numbers))
        return self._stand_ins[number[0]]

    def _text(self, text: str) -> str:
        return _TOKEN.sub(lambda token: _replacement(token[0]), text)


def _replacement(token: str) -> str:
    """Every date falls in 1991, every other digit is 1, and every gender is male."""
    word = token.lower()
    if token.isdecimal():
        is_year = re.fullmatch(r"(19|20)\d\d", token)
        return "1991" if is_year else token if token == "0" else "1" * len(token)
    if word in MONTHS:
        return "nov" if len(word) == 3 else "novembre"
    if word in _GENDER_WORDS:
        return _GENDER_WORDS[word]
    return token if word in _KNOWN_WORDS else "xxx"
