"""Finding dates in a page's text. Times are the page's wall clock, without a zone."""

import re
from datetime import date, datetime, timedelta

from corpus.text import dates
from corpus.text.dates import DAY_FIRST, MONTH_FIRST, order_shown_by
from corpus.text.months import MONTHS

from .phrases import any_of

_DAY = r"\d\d?(?:°|º|st|nd|rd|th)?"
_MONTH = rf"(?:{'|'.join(MONTHS)})\.?"
_DATE = re.compile(
    r"(?<!\d)(?:(?P<numeric>(?<![/.-])\d\d?(?P<mark>[/.-])\d\d?(?P=mark)\d{4})|\d{4}-\d\d-\d\d"
    rf"|{_DAY}[\s-]+(?:de )?{_MONTH},?[\s-]+(?:del? )?\d{{4}}"
    rf"|\b{_MONTH}\s+{_DAY},?\s+\d{{4}})(?!\d)",
    re.IGNORECASE,
)
_RECENT = re.compile(f"{any_of('today')}|(?P<yesterday>{any_of('yesterday')})")
_CLOCK = re.compile(
    r"(?<![\d:+])\d\d?:\d\d(?::\d\d)?(?P<meridiem> ?[ap]\.?m\b\.?(?::\d\d)?)?", re.IGNORECASE
)
_AROUND_A_TIME = re.compile(rf"(?:\W|{any_of('posted')})*")


def parse_time(text: str, now: datetime) -> datetime | None:
    """The moment that `text` names; `now` is when the page was served.

    A numeric date is month first where its time has AM or PM. Without a time, it is midnight.
    """
    clock = _CLOCK.search(text)
    if found := _DATE.search(text):
        day = found[0]
    elif recent := _RECENT.search(text):
        day = str(now.date() - timedelta(days=bool(recent["yesterday"])))
    else:
        return None
    return _read(f"{day} {clock[0]}" if clock else day, bool(clock and clock["meridiem"]))


def parse_date(text: str, *, month_first: bool = False) -> date | None:
    """The first full date in `text`. One without a four-digit year is none."""
    found = _DATE.search(text)
    moment = _read(found[0], month_first) if found else None
    return moment.date() if moment else None


def is_timestamp(text: str) -> bool:
    """Whether `text` is a day and a time with at most a label, unlike a title that has both."""
    if len(text) > 80 or not _CLOCK.search(text):
        return False
    rest = _CLOCK.sub(" ", _RECENT.sub(" ", _DATE.sub(" ", text)))
    return bool(_AROUND_A_TIME.fullmatch(rest))


def before_date(text: str) -> str | None:
    """What stands before the first full date in `text`, if it has one."""
    found = _DATE.search(text)
    return text[: found.start()] if found else None


def writes_month_first(text: str) -> bool | None:
    """The order that the numeric dates in `text` give away, if they do."""
    if order := order_shown_by(found[0] for found in _DATE.finditer(text) if found["numeric"]):
        return order == MONTH_FIRST
    clock = _CLOCK.search(text)
    return bool(clock["meridiem"]) if clock else None


def _read(text: str, month_first: bool) -> datetime | None:
    order = order_shown_by([text]) or (MONTH_FIRST if month_first else DAY_FIRST)
    try:
        return dates.parse_date(text, lambda: order)
    except ValueError:
        return None
