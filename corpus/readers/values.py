"""Cells, as people and programs write them. A parser raises ValueError with what it takes."""

import math
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import lru_cache

from ..ages import PLAUSIBLE_AGES, AgeRange, age_on
from ..tasks import IRONIC, IRONY, NOT_IRONIC
from ..text import clean
from ..text.dates import parse_date
from ..text.months import MONTHS_IN_DATES

# Stands in a workbook's cell, and is refused only if that cell is used.
UNSAVED_FORMULA = "\0formula"

_BLANK = {"", "-", "?", "n/a", "#n/a", "n.d.", "\\n", "<na>", "unknown"}
# `indunk` and `xx` are what the Blog Authorship Corpus and PAN write for a label they lack.
_NO_LABEL = _BLANK | {"nan", "null", "indunk", "xx", "xx-xx"}
_UNKNOWN = _NO_LABEL | {"na", "nd", "none", "nat"}
_GUEST = re.compile(
    r"[\[(<](?:deleted|removed|unknown|cancellato|eliminato)[\])>]|ospite|visitatore|gast|invité"
    r"|(?:deleted|guest|anonymous|unregistered)(?:[ _](?:user|member|account))?"
    r"|utente[ _](?:cancellato|eliminato)|(?:utente[ _])?(?:anonimo|non registrato)",
    re.IGNORECASE,
)
REMOVED_TEXTS = frozenset({"[deleted]", "[removed]", "[ Removed by Reddit ]"})
_GENDERS = {
    "female": "f female femmina femminile donna woman mujer femenino",
    "male": "m male maschio maschile uomo man hombre masculino",
    "other": "other altro otro non-binary nonbinary",
}
_ANSWERS = {
    True: "1 1.0 1,0 yes y true vero sì si sí si' s x i ironic ironico",
    False: "0 0.0 0,0 no n false falso ni not-ironic non-ironico",
}
_GENDER_OF = {word: gender for gender, words in _GENDERS.items() for word in words.split()}
_ANSWER_OF = {word: answer for answer, words in _ANSWERS.items() for word in words.split()}
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0")
SPREADSHEET_ERROR = re.compile(r"#(?:REF!|VALUE!|NAME\?|RIF!|VALORE!|NOME\?)")
_SPOILED_ID = re.compile(rf"\d[.,]\d+[Ee]\+\d+|{SPREADSHEET_ERROR.pattern}")
_DECADE = re.compile(r"([1-9])0s")
# The Blog Authorship Corpus has months in each blog's own language, or nothing between the commas.
_BLOG_DATE = re.compile(r"\d*,([^,\d]*),(?:\d{4})?")
_EXPONENT = re.compile(r"\d\.\d+[Ee]\+0*1")
_NUMBER = re.compile(r"(-?(\d+))(?:[.,]\d+)?")
_EPOCH = datetime(1970, 1, 1)


class Year(datetime):
    """A date of which only the year is known."""


class BirthYear(date):
    """A birth date of which only the year is known."""


def cell_text(value: object) -> str:
    """A value of JSON, Parquet or a workbook, as a table's cell would hold it."""
    if value == UNSAVED_FORMULA:
        raise ValueError(
            "a formula has no stored value; open the workbook in a spreadsheet program and save it"
        )
    if isinstance(value, str):
        return value
    if value is None or value == {} or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | dict | tuple):
        raise ValueError("the cell holds a list or an object; name one value, like user.id")
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            raise ValueError("the cell holds bytes that are not UTF-8 text") from None
    return str(value)


def known(cell: str) -> str | None:
    """The cell without outer space, or None if it says that the value is unknown."""
    cell = cell.strip()
    return None if cell.lower() in _UNKNOWN else cell


def parse_author(cell: str) -> str | None:
    """People do call themselves `Nan`, `NA` and `null`."""
    cell = _without_point_zero(clean(cell))
    if _SPOILED_ID.fullmatch(cell):
        raise ValueError(f"the id {cell!r} was spoiled when it was saved; save that column as text")
    return None if cell.lower() in _BLANK else cell


@lru_cache(maxsize=1 << 14)
def is_guest(author: str | None) -> bool:
    """Whether the name stands for everyone who has no account, or no longer."""
    return bool(author and _GUEST.fullmatch(author))


def parse_age(cell: str) -> AgeRange | None:
    if decade := _DECADE.fullmatch(cell.strip()):
        cell = f"{decade[1]}0-{decade[1]}9"
    if _EXPONENT.fullmatch(cell):
        cell = f"{float(cell):g}"
    return AgeRange.parse(cell) if known(cell) else None


def parse_gender(cell: str) -> str | None:
    word = known(cell.lower())
    if word and word not in _GENDER_OF:
        raise ValueError(f"{cell!r} is not a gender; write F, M or other, or leave it empty")
    return _GENDER_OF[word] if word else None


def parse_yes_no(cell: str) -> bool | None:
    word = known(cell.lower())
    if word and word not in _ANSWER_OF:
        raise ValueError(f"{cell!r} is neither yes nor no; write 1 or 0, or leave it empty")
    return _ANSWER_OF[word] if word else None


def parse_label(name: str, cell: str) -> str | None:
    """The value to store for the label `name`: irony is yes or no, any other is text."""
    if name == IRONY.name:
        return {True: IRONIC, False: NOT_IRONIC, None: None}[parse_yes_no(cell)]
    value = _without_point_zero(" ".join(clean(cell).split()))
    return None if value.lower() in _NO_LABEL else value


def _without_point_zero(cell: str) -> str:
    number = _WHOLE_NUMBER.fullmatch(cell)
    return number[1] if number else cell


def parse_moment(cell: str, order: Callable[[], str | None]) -> datetime | None:
    """A written date, a year alone, or Unix time in seconds, milliseconds or finer."""
    cell = known(cell) or ""
    if not cell.strip("0-:. "):  # MySQL's date for none is all zeros.
        return None
    if (blog := _BLOG_DATE.fullmatch(cell)) and blog[1].lower() not in MONTHS_IN_DATES:
        return None
    if not (number := _NUMBER.fullmatch(cell)):
        return parse_date(cell, order)
    value, digits = int(number[1]), number[2]
    if len(digits) == len("2020") and 1800 < value <= date.today().year:
        return Year(value, 1, 1)
    if value > 0 and len(digits) in (8, 12, 14) and digits.startswith(("19", "20")):
        return parse_date(f"{digits[:8]}T{digits[8:] or '00'}", order)
    if len(digits) in range(9, 20) or (value < 0 and len(digits) < 9):
        seconds = value // 1000 ** max(0, (len(digits) - 8) // 3)
        if -100 * 365 * 86400 < seconds < (datetime.now() - _EPOCH).total_seconds() + 2 * 86400:
            return _EPOCH + timedelta(seconds=seconds)
    raise ValueError(
        f"the number {cell} is neither a year nor a Unix time in the past; format the column as "
        "dates, like 2020-03-25"
    )


def parse_birth_date(cell: str, order: Callable[[], str | None]) -> date | None:
    born = parse_moment(cell, order)
    return BirthYear(born.year, 1, 1) if isinstance(born, Year) else born and born.date()


def age_when(written: date, born: date) -> AgeRange | None:
    """The ages that the two dates allow: two, where one is only a year. Forms default to 1900."""
    high = age_on(_last_day(written), born)
    low = age_on(written, _last_day(born))
    return AgeRange(low, high) if low in PLAUSIBLE_AGES else None


def _last_day(day: date) -> date:
    return date(day.year, 12, 31) if isinstance(day, Year | BirthYear) else day
