"""A member's profile. Fields are found by their label, since the markup is barely known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from lxml import etree
from lxml.etree import _Element as Element

from .counts import count_in
from .dates import before_date, parse_date, writes_month_first
from .notices import is_error_page, read_notice
from .page import Page, links_in, number_in, pieces_of, query_of, text_of
from .phrases import LANGUAGES, any_of, phrases

_FIELDS = ("birth_date", "gender", "posts", "other_labels")
_FIELD_OF = {label: name for name in _FIELDS for label in phrases(name)}
_LABEL = re.compile(rf"\s*({any_of(*_FIELDS)})\s*(?::(.*))?", re.DOTALL)
_NEXT_FIELD = re.compile(rf"\D*:|{any_of('other_labels')}")
_LABEL_LIKE = re.compile(r"[^\W\d_](?:[^\W\d_]|[ ./'’]){1,39}")
_GENDERS = {word: gender for gender in ("male", "female") for word in phrases(gender)}
_ITALIAN_BOARD = re.compile(r"ff_lang\s*=\s*0")
_TEXTS = etree.XPath("//body//text()[normalize-space()][not(parent::script or parent::style)]")
_CELLS = ("dt", "td", "th")


@dataclass(frozen=True)
class Profile:
    nickname: str | None
    birth_date: date | None  # only a full date, year included
    gender: str | None
    posts: int | None
    unknown_labels: tuple[str, ...] = ()  # of dates, none of which is taken for a birth date


@dataclass(frozen=True)
class _Field:
    label: str
    text: str
    element: Element | None = None


def read_profile(page: Page) -> Profile | None:
    """The profile, or None if the page is not one, or is not the one that its address asks for."""
    if is_error_page(page):
        return None
    texts = _field_texts(page)
    labelled = _labelled_fields(texts)
    unknown = []
    for field in _unknown_dates([text for text, _ in texts]):
        if field.label.lower() in page.layout.birth_date_labels:
            labelled.append(("birth_date", field))
        else:
            unknown.append(field.label)
    fields = dict(reversed(labelled))
    if not _is_profile(page, fields, [name for name, _ in labelled]):
        return None
    for name in ("birth_date", "gender", "posts"):
        for cell in page.in_content(f"profile_{name}")[:1]:
            fields[name] = _cell(fields[name].label if name in fields else "", cell)
    return Profile(
        text_of(page.layout.one("profile_nick", page.content)) or None,
        _birth_date(page, fields["birth_date"]) if "birth_date" in fields else None,
        _gender(page, fields.get("gender")),
        count_in(fields["posts"].text) if "posts" in fields else None,
        tuple(dict.fromkeys(unknown)),
    )


def read_unknown_labels(page: Page) -> list[str]:
    """The unknown labels of dates, on a page that could not even be read as a profile."""
    return [field.label for field in _unknown_dates([text for text, _ in _field_texts(page)])]


def _is_profile(page: Page, fields: dict[str, _Field], names: list[str]) -> bool:
    """It takes two signs: an index states a count of posts too, and a menu may say `profile`."""
    links = (query_of(link.get("href", "")) for link in page.in_content("member_posts"))
    about = {number_in(link, "mid") for link in links}
    asked = number_in(query_of(page.url), "mid")
    if asked and about and asked not in about:
        return False
    if page.in_content("profile"):
        return len(fields) > 1 or not read_notice(page)
    is_personal = "birth_date" in fields or "gender" in fields
    # A list of members has many links to posts, or the same labels in every row.
    is_listing = len(about) > 1 or len(names) >= 2 * len(fields) or page.in_content("section")
    if page.in_content("post") or (is_listing and not is_personal):
        return False
    signs = [
        name == "birth_date"
        or (count_in(field.text) is not None if name == "posts" else field.text)
        for name, field in fields.items()
    ]
    return sum(map(bool, [*signs, about or _names_user(page, asked)])) > 1


def _names_user(page: Page, user_id: int | None) -> bool:
    """Whether a button, such as that for a private message, is about this user."""
    links = (fields for _, fields in links_in(page.content) if fields.get("act") != "profile")
    return user_id is not None and any(number_in(fields, "mid") == user_id for fields in links)


def _field_texts(page: Page) -> list[tuple[str, list[Element]]]:
    """Each piece of text that the platform wrote, with the elements around it."""
    free_text = set(page.in_content("profile_free_text"))
    texts = []
    for text in _TEXTS(page.content):
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        around = [holder, *holder.iterancestors()]
        texts.append((" ".join(text.split()) if free_text.isdisjoint(around) else "", around))
    return texts


def _labelled_fields(texts: list[tuple[str, list[Element]]]) -> list[tuple[str, _Field]]:
    fields = []
    for (text, around), (following, _) in pairwise([*texts, ("", [])]):
        match = _LABEL.fullmatch(text)
        label = match[1].lower() if match else ""
        if match and label in _FIELD_OF and not any(map(_holds_value, around[:2])):
            name = label if _FIELD_OF[label] == "other_labels" else _FIELD_OF[label]
            fields.append((name, _value(label, (match[2] or "").strip(), around, following)))
    return fields


def _holds_value(box: Element) -> bool:
    """Whether what `box` says may be the member's own words, as under "Interessi"."""
    return box.tag == "dd" or (
        box.tag == "td" and text_of(box.getprevious()).strip(": ").lower() in phrases("free_labels")
    )


def _unknown_dates(texts: list[str]) -> Iterator[_Field]:
    """Each full date whose label, on its line or else in the text before it, is unknown."""
    pieces = [piece for text in texts if (piece := text.strip(": "))]
    for previous, piece in pairwise(["", *pieces]):
        if (before := before_date(piece)) is not None:
            label = before.strip(": ") or previous
            if _LABEL_LIKE.fullmatch(label) and not _LABEL.fullmatch(label):
                yield _Field(label, piece)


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
        shown = writes_month_first(" ".join(pieces_of(page.content)))
        month_first = not _ITALIAN_BOARD.search(page.source) if shown is None else shown
    return parse_date(field.text, month_first=month_first)


def _gender(page: Page, field: _Field | None) -> str | None:
    words = field.text.lower().split()[:1] if field else []
    marked = list(field.element.iter()) if field and field.element is not None else []
    words += [name for element in marked for name in element.get("class", "").split()]
    for box in page.in_content("profile")[:1]:
        words += re.findall(r"\bbox_((?:fe)?male)\b", box.get("class", ""))
    return next((_GENDERS[word] for word in words if word in _GENDERS), None)
