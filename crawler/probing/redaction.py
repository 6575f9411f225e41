"""Pages fit for a bug report: the markup stays, and whatever could name a person is replaced.

Nothing is trusted to be harmless. Only the platform's own words, HTML's own tags, class names that
are not words of the page's text, and the shape of dates, numbers and links are kept.
"""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from bs4.element import Doctype, NavigableString, Tag
from lxml.html import defs

from corpus.addresses import network_of
from corpus.text.months import MONTHS

from ..kinds import Kind
from ..pages.layouts import LAYOUTS_FILE
from ..pages.notices import ERROR_CLASSES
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
_PAGE_JUMP = re.compile(r"page_jump\(\s*['\"](.*?)['\"]((?:,\s*\d{1,5}){2})\s*\)")
_ACTS = "Members|Profile|Search|Login|Reg|Post|Msg|Print|Online|staff|topforum"
_LINK_FIELD = re.compile(rf"\b(?:(act)=({_ACTS})|(st)=(\d{{1,6}})|(?i:(mid|t|f|p))=(\d+))\b")
_PLAIN_VALUES = {
    "align": "left|right|center|justify",
    "colspan": r"\d\d?",
    "rel": "nofollow|next|prev|canonical|stylesheet",
    "type": "text|password|hidden|submit|button|checkbox",
    "http-equiv": "content-type|refresh",
}
# `<ada@example.org>` typed in a post is parsed as a tag, and so is `<ada>`.
_TAGS = defs.tags | {"main", "svg", "path", "iframe", "embed", "template", "picture"}
_DOCTYPE = re.compile(
    r'html( PUBLIC "-//W3C//DTD X?HTML [\d.]{3,4}( Transitional| Strict)?//EN")?', re.I
)
_WRITTEN_BY_USERS = ".color, .signature, .profile-interests dd, td.ww"
_NAMES = re.compile(r"[A-Za-z\d_\s-]*")
_WORD = re.compile(r"[^\W\d_]+")
# The words of the class names that the parser reads.
_MARKUP_WORDS = {
    *_WORD.findall(re.sub(r"(?m)^#.*", "", LAYOUTS_FILE.read_text("utf-8")).lower()),
    *_WORD.findall(" ".join(ERROR_CLASSES)),
    *("ee", "entry", "box", "m", "male", "visitatore", "error", "zz"),
}


def save_pages(pages: Iterable[tuple[Kind, Page]], folder: Path) -> None:
    """Write the pages, for their owner's eyes only until they have been looked over."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    redactor = Redactor()
    for number, (kind, page) in enumerate(pages, 1):
        path = folder / f"{number:02}-{kind.name.lower()}.html"
        path.touch(mode=0o600)
        path.chmod(0o600)
        path.write_text(redactor.redact(page.source), encoding="utf-8")


class Redactor:
    """Gives each id the same stand-in on every page, so that the pages still fit together."""

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}
        self._numbers = count(101)
        self._written: set[str] = set()  # the words in the text of the page at hand

    def redact(self, source: str) -> str:
        soup = BeautifulSoup(source, "lxml")
        self._written = set(_WORD.findall(soup.get_text(" ").lower()))
        by_users = {id(tag) for box in soup.select(_WRITTEN_BY_USERS) for tag in box.find_all()}
        for node in list(soup.descendants):
            if isinstance(node, Tag):
                kept = ((n, self._attribute(n, node, id(node) in by_users)) for n in node.attrs)
                node.attrs = {name: value for name, value in kept if value is not None}
                node.name, node.prefix = node.name if node.name in _TAGS else "span", None
            elif isinstance(node, Doctype):
                standard = _DOCTYPE.match(node)
                node.replace_with(Doctype(standard[0] if standard else "html"))
            elif type(node) is NavigableString:
                node.replace_with(self._text(node))
            elif isinstance(node, NavigableString):  # a script, a style or a comment
                node.replace_with("; ".join(_DECLARATIONS.findall(node)))
        return str(soup)

    def _attribute(self, name: str, tag: Tag, is_by_user: bool) -> str | None:
        value = " ".join(tag.get_attribute_list(name))
        if name in _PLAIN_VALUES:
            return value if re.fullmatch(_PLAIN_VALUES[name], value, re.IGNORECASE) else None
        if name in ("class", "id", "data-uid"):
            return self._names(value, is_by_user) if _NAMES.fullmatch(value) else None
        if name in ("title", "datetime", "alt"):
            return self._text(value)
        if name in ("href", "onclick") and (jump := _PAGE_JUMP.search(value)):
            return f"javascript:page_jump('{self._link(jump[1])}'{jump[2]})"
        return self._link(value) if name in ("href", "action") else None

    def _names(self, names: str, is_by_user: bool) -> str:
        """Unknown class names are what a bug report is for, but one may be a nickname."""

        def kept(found: re.Match[str]) -> str:
            word = found[0].lower()
            is_harmless = word in _MARKUP_WORDS or not (is_by_user or word in self._written)
            return found[0] if is_harmless else "xxx"

        return _WORD.sub(kept, self._ids(names).replace("female", "male"))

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
