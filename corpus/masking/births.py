"""Dates of birth, in Italian, English and Spanish."""

from collections.abc import Iterator
from functools import partial

from ..text.months import MONTHS
from .rules import BIRTH_DATE, REMOVED, Pattern, Rule, Span

_MONTH = f"(?:{'|'.join(MONTHS)})"
_YEAR = r"(?:19\d\d|20[0-2]\d|['’‘] ?\d\d)\b"
_SHORT_YEAR = r"[4-9]\d\b(?![%°]|[.,]\d)['’]?"
_DAY = r"(?:\d\d?(?:st|nd|rd|th|°|º)?|primo)"
_OF = "(?:di |del |dell|de |of )?"
_DAY_AND_MONTH = (
    rf"\d{{4}}[-/.]\d\d[-/.]\d\d|\d\d? \d\d? {_YEAR}|\d\d? ?[-/.] ?\d\d?(?: ?[-/.] ?\d{{2,4}})?\b"
    rf"|(?:{_DAY}[ /-]?{_OF}{_MONTH}|{_MONTH}\.? (?:the )?{_DAY})\b(?:,?[ /-]{_OF}(?:{_YEAR}"
    rf"|\d\d\b))?"
)
_DATE_STARTS = rf"(?=[\d'’‘\[]|primo |{_MONTH}\b)"
_DATE = Pattern(
    rf"(?P<date>(?P<day>{_DAY_AND_MONTH})|\[BIRTH_DATE\]|(?:{_MONTH} {_OF})?{_YEAR}"
    rf"|(?<=[nd]el |ell['’]|lontano |classe ){_SHORT_YEAR})"
    r"(?: (?:a|ad|in) (?-i:\p{Lu})\w+)?"
)
_ON = (
    r"(?:(?:il(?: giorno)?|l['’]|[nd]el lontano|[nd]ell['’]anno|[nd]ell['’]?|[nd]el|ad?"
    r"|on(?: the)?|(?:back )?in|el|en)[\s:]{0,3})?"
)
_PLACE = r"(?:a|ad|in|en) (?:(?!alle )\(?[\p{L}'’]+\)?,? ){1,4}?"
_IS = r"[\s:,(]{1,4}(?:(?:è|e['’]?|sarà|era|cade|is|was|es) )?"
_I_WAS = r"(?:(?:anch['’]io |io |esattamente )?sono? |essendo |i was |i['’]m |yo )?"
_MY = r"(?:(?:(?:il|la) )?(?:mi[oa]?|my|(?:when is )?your) )"

# Each is matched at its cue, and runs up to the date.
_LEAD = Pattern(
    rf"(?<=(?<!\w)(?P<lead>{_I_WAS}))(?:nat[oa]|born|nací|nacid[oa]|nacqui)[\s:]{{1,3}}"
    rf"(?:{_PLACE})?{_ON}{_DATE_STARTS}"
    rf"|(?:(?<=(?<!\w)(?P<lead>{_MY}?(?:(?:data|anno) di |date of |fecha de )))(?:nascita|birth"
    rf"|nacimiento)"
    rf"|(?<=(?<!\w)(?P<lead>{_MY}))(?:compleanno|birthday|bday|cumpleaños)"
    r"|(?P<lead>)(?:dob|birthdate|birthday(?=:)|compleanno(?=:)|(?:compio|faccio) gli anni))"
    rf"{_IS}{_ON}{_DATE_STARTS}"
    r"|(?<=(?<!\w)(?P<lead>(?:(?:io )?sono? (?:una? |della )?)?))(?<!\b(?:la|alla|in|di|nella) )"
    r"(?!(?<=(?-i:\b\p{Ll}+)(?<!sono?|una?) )classe 20)"  # a fishing reel's
    r"(?!(?<=\b(?:motore|moto|auto|vespa|modello|macchina|bici|orologio),? )classe)"
    r"(?:classe:?|leva(?= 19)|(?<=\bio )annata) (?:del )?(?=['’‘]? ?\d+(?![-/]?\d))"
)
_OF_SOMEONE_ELSE = Pattern(
    r"(?<=\b(?:(?:è|e['’]|era|fu|sia|was|were|is|been)(?: \w+)?|su[oa]|his|her"
    r"|(?:un|il|del|al|i|dei)(?: \w+)?(?= classe)|(?:mi[oa]|bel) \w+,?(?= classe)) )"
)
# "le gomme sono del 1998" has another subject.
_I_AM_OF = Pattern(
    r"(?<=(?:^|[^\w ] ?|\n|\b(?:e|ma) |(?=io |anch|essendo))(?<!anch['’])"
    r"(?P<lead>(?:io |anch['’]io )?(?:sono?|sn|essendo(?: io)?) "
    rf"(?:del |dell(?=['’])|un )['’‘]?))(?P<date>19\d\d\b|20[01]\d\b|{_SHORT_YEAR}"
    rf"|(?<=['’‘])\d\d\b)"
    r"(?! ?(?:enne|ann|cc|cv))"
)


def _find_at_word(text: str, start: int, end: int, *, removing: bool) -> Iterator[Span]:
    lead = _LEAD.at(text, start)
    if not lead or not (found := _DATE.at(text, lead.end())):
        return
    is_own = not _OF_SOMEONE_ELSE.at(text, lead.start("lead"))
    if is_own and removing:
        yield Span(lead.start("lead"), found.end(), REMOVED)
    elif is_own or found["day"]:  # a year alone is as often a car's or a forum's
        yield Span(found.start("date"), found.end("date"), BIRTH_DATE)


def _find_at_year(text: str, start: int, end: int, *, removing: bool) -> Iterator[Span]:
    if found := _I_AM_OF.at(text, start):
        if removing:
            yield Span(found.start("lead"), found.end(), REMOVED)
        else:
            yield Span(found.start("date"), found.end("date"), BIRTH_DATE)


def birth_rules(*, removing: bool) -> list[Rule]:
    """With `removing`, the author's own statement goes whole; otherwise only its date."""
    cues = (
        "nato nata nacqui born nací nacido nacida nascita birth nacimiento compleanno birthday bday"
        " cumpleaños dob birthdate compio faccio classe leva annata"
    )
    return [
        Rule(partial(_find_at_word, removing=removing), words=cues),
        Rule(
            partial(_find_at_year, removing=removing),
            shape=r"(?<![\d.,/-])(?:19\d\d|20[01]\d|[4-9]\d|(?<=['’‘])\d\d)\b",
        ),
    ]
