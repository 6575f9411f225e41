"""Dates as the platform writes them. Times are the page's wall clock, without a zone."""

import re
from datetime import date, datetime, time, timedelta

from corpus.text.months import MONTHS

from .phrases import any_of

_ISO = re.compile(r"(?<!\d)(\d{4})-(\d\d)-(\d\d)(?!\d)")
_NUMERIC = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)\2(\d{4})(?!\d)")
_DAY_MONTH = re.compile(
    r"(?<!\d)(?P<day>\d\d?)(?:°|º|st|nd|rd|th)?[ -](?:de )?(?P<month>[^\W\d]+)\.?,?[ -](?:del? )?"
    r"(?P<year>\d{4})(?!\d)"
)
_MONTH_DAY = re.compile(
    r"\b(?P<month>[^\W\d]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})(?!\d)"
)
_RECENT = re.compile(f"{any_of('today')}|(?P<yesterday>{any_of('yesterday')})")
# English titles put the seconds after the meridiem: `07:19 PM:20`.
_CLOCK = re.compile(
    r"(?<![\d:+])(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b\.?(?::(\d\d))?)?", re.I
)


def parse_time(text: str, now: datetime) -> datetime | None:
    """The moment that `text` names; `now` is when the page was served.

    A numeric date is month first where its time has AM or PM. Without a time, it is midnight.
    """
    clock = _CLOCK.search(text)
    day = parse_date(text, month_first=bool(clock and clock[4]))
    if day is None and (recent := _RECENT.search(text)):
        day = now.date() - timedelta(days=bool(recent["yesterday"]))
    if day is None or clock is None:
        return datetime.combine(day, time()) if day else None
    hour = int(clock[1]) % 12 + 12 * (clock[4] in "pP") if clock[4] else int(clock[1])
    try:
        return datetime.combine(day, time(hour, int(clock[2]), int(clock[3] or clock[5] or 0)))
    except ValueError:
        return None


def parse_date(text: str, *, month_first: bool = False) -> date | None:
    """The first full date in `text`. One without a four-digit year is none."""
    if match := _NUMERIC.search(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if second > 12 or (month_first and first <= 12):
            return _date(year, first, second)
        return _date(year, second, first)
    if match := _ISO.search(text):
        return _date(*map(int, match.groups()))
    for pattern in (_DAY_MONTH, _MONTH_DAY):
        match = pattern.search(" ".join(text.lower().split()))
        if match and match["month"] in MONTHS:
            return _date(int(match["year"]), MONTHS[match["month"]], int(match["day"]))
    return None


def writes_month_first(text: str) -> bool | None:
    """The order that the numeric dates in `text` give away, if they do."""
    for match in _NUMERIC.finditer(text):
        first, second = int(match[1]), int(match[3])
        if max(first, second) > 12:
            return second > 12
    clock = _CLOCK.search(text)
    return bool(clock[4]) if clock else None


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
