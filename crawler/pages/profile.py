"""A member's profile. Fields are found by their label, since the markup is barely known."""

import re
from dataclasses import dataclass
from datetime import date

from lxml import etree
from lxml.etree import _Element as Element

from .counts import count_in
from .dates import parse_date, writes_month_first
from .notices import read_notice
from .page import Page, pieces_of
from .phrases import LANGUAGES, any_of, phrases

_FIELDS = ("birth_date", "gender", "posts", "other_labels")
_FIELD_OF = {label: name for name in _FIELDS for label in phrases(name)}
_LABEL = re.compile(rf"\s*({any_of(*_FIELDS)})\s*(?::(.*))?", re.DOTALL)
_NEXT_FIELD = re.compile(rf"\D*:|{any_of('other_labels')}")
_GENDERS = {word: gender for gender in ("male", "female") for word in phrases(gender)}
_ITALIAN_BOARD = re.compile(r"ff_lang\s*=\s*0")
_TEXTS = etree.XPath("//body//text()[normalize-space()]")
_CELLS = ("dt", "td", "th")


@dataclass(frozen=True)
class Profile:
    nickname: str | None
    birth_date: date | None  # only a full date, year included
    gender: str | None
    posts: int | None


@dataclass(frozen=True)
class _Field:
    label: str
    text: str
    element: Element | None = None


def read_profile(page: Page) -> Profile | None:
    """The profile, or None if the page is not one."""
    fields = _labelled_fields(page)
    if page.all("profile"):
        is_profile = len(fields) > 1 or not read_notice(page)
    else:
        signs = [field.text for field in fields.values()] + [bool(page.all("member_posts"))]
        is_profile = sum(map(bool, signs)) > 1 and not page.all("post")
    if not is_profile:
        return None
    for name in ("birth_date", "gender", "posts"):
        for cell in page.all(f"profile_{name}")[:1]:
            fields[name] = _cell(fields[name].label if name in fields else "", cell)
    return Profile(
        page.text_of("profile_nick"),
        _birth_date(page, fields["birth_date"]) if "birth_date" in fields else None,
        _gender(page, fields.get("gender")),
        count_in(fields["posts"].text) if "posts" in fields else None,
    )


def _labelled_fields(page: Page) -> dict[str, _Field]:
    free_text = set(page.all("profile_free_text"))
    texts = _TEXTS(page.root)
    fields: dict[str, _Field] = {}
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        match = _LABEL.fullmatch(text)
        label = match[1].lower() if match else ""
        if not match or label not in _FIELD_OF:
            continue
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        around = [holder, *holder.iterancestors()]
        if free_text.isdisjoint(around) and not any(parent.tag == "dd" for parent in around[:2]):
            field = _value(label, (match[2] or "").strip(), around, following)
            name = _FIELD_OF[label]
            fields.setdefault(label if name == "other_labels" else name, field)
    return fields


def _value(label: str, same_line: str, around: list[Element], following: str) -> _Field:
    """What follows the label: on its line, in the next cell, or else the next piece of text."""
    if same_line:
        return _Field(label, same_line)
    cell = next((parent for parent in around if parent.tag in _CELLS), None)
    if cell is not None and len([p for p in pieces_of(cell) if p != ":"]) == 1:
        beside = cell.getnext()
        field = _Field(label, "") if beside is None or beside.tag == "dt" else _cell(label, beside)
    else:
        field = _Field(label, following.strip().removeprefix(":").strip())
    # After an empty value comes the next field, perhaps with a date of its own.
    return _Field(label, "") if _NEXT_FIELD.match(field.text) else field


def _cell(label: str, cell: Element) -> _Field:
    return _Field(label, " ".join(pieces_of(cell)), cell)


def _birth_date(page: Page, field: _Field) -> date | None:
    """Under an English label, `3/4/1980` is read in the order of the page's other dates."""
    month_first = False
    if field.label in LANGUAGES["en"]["birth_date"] and "/" in field.text:
        shown = writes_month_first(" ".join(pieces_of(page.root)))
        month_first = not _ITALIAN_BOARD.search(page.source) if shown is None else shown
    return parse_date(field.text, month_first=month_first)


def _gender(page: Page, field: _Field | None) -> str | None:
    words = field.text.lower().split()[:1] if field else []
    marked = list(field.element.iter()) if field and field.element is not None else []
    words += [name for element in marked for name in element.get("class", "").split()]
    for box in page.all("profile")[:1]:
        words += re.findall(r"\bbox_((?:fe)?male)\b", box.get("class", ""))
    return next((_GENDERS[word] for word in words if word in _GENDERS), None)
