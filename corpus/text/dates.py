"""Dates, in users' files and on forums' pages. Day and month are never told apart by guessing."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime

from .months import MONTHS_IN_DATES

ORDERS = DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "day-first", "month-first", "year-first"

_TIME = (  # ForumFree's English pages put the seconds last: `07:19 PM:20`.
    r"(?:(?:[, t-]+|,? (?:alle|ore|alle ore|at|a las) )"
    r"(\d\d?)[:.](\d\d)(?:[:.](\d\d))?(?:\s*([ap])\.?m\.?(?::(\d\d))?)?)?"
)
# `mar` is a Tuesday before a whole date, and otherwise March.
_WEEKDAY = (
    r"(?:(?:lun|mar|mer|gio|ven|sab|dom|mon|tue|wed|thu|fri|sat|sun|mi[eé]|jue|vie|sáb)"
    r"[^\W\d]*'?\.?,? )?"
)
_DATE = re.compile(rf"{_WEEKDAY}(\w+)[-/., ]+(\d\d?|[^\W\d]+)[-/., ]+(\d{{4}}|\d\d?){_TIME}")
# Ordinal endings and Spanish "de" say nothing, and times are kept as the clock showed them.
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|°|º)|\bdel? | (?:utc|gmt|ces?t|[+-]\d\d:?\d\d)\b")
_YEAR_AFTER_TIME = re.compile(r"( \d\d:\d\d:\d\d)( \d{4})$")  # Twitter's


def parse_date(cell: str, order: Callable[[], str | None]) -> datetime:
    """Read ISO, numeric or spelled-out dates. `order` is asked only about numeric ones."""
    try:
        return datetime.fromisoformat(cell).replace(tzinfo=None)
    except ValueError:
        plain = _FILLER.sub("", " ".join(cell.lower().split()))
        match = _DATE.fullmatch(_YEAR_AFTER_TIME.sub(r"\2\1", plain))
    if not match:
        raise _not_a_date(cell)
    first, second, third, hour, minute, seconds, meridiem, late_seconds = match.groups()
    seconds = seconds or late_seconds
    arrangement = _order_of(cell, first, second, order)
    if arrangement == YEAR_FIRST:
        year, month, day = first, second, third
    elif arrangement == MONTH_FIRST:
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    hours = int(hour) % 12 + 12 * (meridiem == "p") if meridiem else int(hour or 0)
    try:
        day_start = datetime(_full_year(year), MONTHS_IN_DATES.get(month) or int(month), int(day))
        return day_start.replace(hour=hours, minute=int(minute or 0), second=int(seconds or 0))
    except (ValueError, OverflowError):
        raise _not_a_date(cell) from None


def order_shown_by(cells: Iterable[str]) -> str | None:
    """The order that the first telling date, such as 25/3/2020, is written in."""
    for cell in cells:
        if match := re.match(r"\s*(\d\d?)[-/. ]+(\d\d?)[-/. ]", cell):
            first, second = (int(part) > 12 for part in match.groups())
            if first != second:
                return DAY_FIRST if first else MONTH_FIRST
    return None


def _order_of(cell: str, first: str, second: str, order: Callable[[], str | None]) -> str:
    if not first.isdigit():
        return MONTH_FIRST
    if len(first) == len("2020"):
        return YEAR_FIRST
    if not second.isdigit():
        return DAY_FIRST
    if (given := order()) is None and first != second:
        raise ValueError(
            f"nothing in the file shows whether {cell!r} has the day or the month first; "
            f"pass --dates {DAY_FIRST} or --dates {MONTH_FIRST}"
        )
    return given or DAY_FIRST


def _full_year(digits: str) -> int:
    """Two digits mean the latest such year that is not in the future."""
    this_year = date.today().year
    return int(digits) if len(digits) > 2 else this_year - (this_year - int(digits)) % 100


def _not_a_date(cell: str) -> ValueError:
    return ValueError(
        f"{cell!r} is not a whole date, or not in the file's order; write it like 2020-03-25"
    )
