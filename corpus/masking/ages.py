"""Statements of the author's present age: finding them whole, and reading their number."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from .age_phrases import WITH_UNIT, WITHOUT_UNIT
from .numerals import NUMERALS
from .rules import REMOVED, Pattern, Rule, Span
from .scanning import Scanner
from .visible import as_seen

# "[AGE]" is what exports of version 0.1 hold, and they can be imported again.
_NUMBER = re.compile(
    r"(?:(?P<number>\d\d?|\w+ty[ -](?:one|two|three|four|five|six|seven|eight|nine)\b"
    r"|\w+?(?=anni\b|enne\b|\b))(?<!AGE)|AGE\])"
    r"(?=(?P<unit>['’ -]{0,2}(?:ann|ani\b|aa\b|[mf] here|primav|candel|enne|y[ero/.]|años))?)",
    re.IGNORECASE,
)
# Most numbers are no age, and the token before one that has no unit tells so quickly.
_LEADS_ON = re.compile(
    r"(?:\W*|.*\W)(?:ho|compi\w+|io|sulla|una|faccio|fatti|tengo|over|under|et[aà]'?|aged?|anni|è|is|i?[`´]?m|i?am|be|turn\w*|my"
    r"|mio"
    r"|quasi|solo|appena|già|ormai|ben|only|just|almost|nearly|now|already|still|currently|also"
    r"|about|barely|maybe|early|mid-?|late)|.*[:?=(,]|-|et[aà]\.+"
)
_CONTEXT = 24


class _Statement(NamedTuple):
    start: int
    end: int
    age: int | None


def _patterns(phrases: Mapping[str, Sequence[str]]) -> list[tuple[Pattern, Pattern]]:
    return [
        (Pattern(tail), Pattern(rf"(?<=(?<!\w)(?:{'|'.join(leads)}))"))
        for tail, leads in phrases.items()
    ]


_WITH_UNIT, _WITHOUT_UNIT = _patterns(WITH_UNIT), _patterns(WITHOUT_UNIT)


def _statement_at(text: str, start: int) -> _Statement | None:
    """The statement whose number begins at `start`."""
    if not (number := _NUMBER.match(text, start)):
        return None
    patterns = _WITH_UNIT if number["unit"] else []
    if _may_lead(*text[max(0, start - _CONTEXT) : start].lower().split()[-2:]):
        patterns = patterns + _WITHOUT_UNIT
    for tail, lead in patterns:
        if (after := tail.at(text, number.end())) and (before := lead.at(text, start)):
            age = None if before.groupdict().get("vague") is not None else _value(number["number"])
            return _Statement(before.start("lead"), after.end(), age)
    return None


def _may_lead(*tokens: str) -> bool:
    if tokens[-1:] == ("i",):  # "vado per i 30"
        return tokens[0].endswith(("per", "ato", "uto", "compio"))
    return bool(tokens and _LEADS_ON.fullmatch(tokens[-1]))


def _value(number: str | None) -> int | None:
    number = re.sub("[ -]", "", number or "").lower()
    return int(number) if number.isdecimal() else NUMERALS.get(number)


def _find(text: str, start: int, end: int) -> Iterator[Span]:
    if statement := _statement_at(text, start):
        yield Span(statement.start, statement.end, REMOVED)


STATED_AGE = Rule(
    _find,
    words=" ".join(numeral + end for numeral in NUMERALS for end in ("", "anni", "enne", "ina")),
    shape=r"(?<!\d)(?<!\d[.,:/-])(?:[1-9]\d|[6-9])(?![\d%€]|[.,:/-]\d|[ck]m|mm)|(?<=\[)AGE\]",
)


def stated_ages(text: str) -> list[int]:
    """The exact ages that the author of `text` gives as their own, now.

    >>> stated_ages("Ho vent'anni, e mio nonno ha 80 anni. Fumo da quando ho 14 anni.")
    [20]
    """
    return [int(span.placeholder) for span in _age_reader().spans(as_seen(text))]


@cache
def _age_reader() -> Scanner:
    return Scanner([replace(STATED_AGE, find=_read)])


def _read(text: str, start: int, end: int) -> Iterator[Span]:
    """The number of a statement, with its value in figures as the placeholder."""
    statement = _statement_at(text, start)
    if statement and statement.age:
        yield Span(start, end, str(statement.age))
