"""Bank accounts, payment cards and tax codes. `python-stdnum` judges their check digits.

One in its usual layout is masked even if the check fails: a mistyped account is nearly the account.
"""

import re
from collections.abc import Iterator

from .rules import FISCAL_CODE, IBAN, USER, Pattern, Rule, Span

_IBAN = re.compile(r"[A-Z]{2}[ -]?\d\d(?:[\s./-]{0,3}[A-Z\d]){11,30}", re.IGNORECASE | re.ASCII)
_USUAL_IBAN = Pattern(
    r"(?:IT|SM)[ -]?\d\d[ -]?[A-Z](?:[ -]?\d){10}(?:[ -]?[A-Z\d]){12}\b"
    r"|(?-i:[A-Z]{2}\d\d ?[A-Z\d]{4}(?: ?\d{4}){2}(?: ?[A-Z]?\d[A-Z\d]{0,3}){0,5})\b"
)
_GROUP = re.compile(r"[^\W_]+")
_IBAN_GROUP = re.compile(r"[^\W_]*\d(?=[a-z]{4})|[^\W_]+")  # the next word may lack its space
_CARD = re.compile(
    r"(?:\d{13,19}|\d{8} \d{8}|\d{4}( ?[-./ ] ?)(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}"
    r"|\d{4}\1\d{4}\1\d{3}))"
    r"(?![\d]|[.,]\d)"
)
_FISCAL_CODE = re.compile(
    r"[A-Z]{3}[ -]?[A-Z]{3}[ -]?\d[\dL-V][ -]?[A-EHLMPRST][ -]?[\dL-V]{2}"
    r"[ -]?[A-Z][\dL-V]{3}[ -]?[A-Z]\b",
    re.IGNORECASE,
)
_NUMBERED = (
    r"(?: (?:è|e['’]|is|n[.°r]{0,2}|numero|number|no\.?))?[ :.#]{0,3}(?P<number>(?:IT)?\d"
    r"(?:[ -]{0,3}\d){7,18})\b"
)
_ANNOUNCED = {
    IBAN: Pattern(
        r"(?:(?:conto(?: corrente)?|c(?<=c/c))(?: postale)?|ccp|postepay|carta di credito|account)"
        + _NUMBERED
    ),
    FISCAL_CODE: Pattern(rf"(?:p?iva|ssn){_NUMBERED}"),
    USER: Pattern(
        r"(?:codice amico(?: \w+){0,2}?|friend code|id(?= ?:)"
        r"|codice(?=\D{1,4}(?:\d{4}\W?){3}(?!\d)))" + _NUMBERED
    ),
}
_COUNTRIES_OR_WORDS = ("de", "es", "be", "at", "pt", "ie", "lu", "mt", "lt", "ro", "pl")
_COUNTRIES = " ".join(("it sm ch fr gb nl", *_COUNTRIES_OR_WORDS))


def _find_iban(text: str, start: int, end: int) -> Iterator[Span]:
    if not (found := _IBAN.match(text, start)) or sum(map(str.isdigit, found[0])) < 10:
        return
    from stdnum import iban

    compact = ""
    for group in _IBAN_GROUP.finditer(text, start, found.end() + 1):
        compact += group[0]
        if len(compact) >= 15 and iban.is_valid(compact, check_country=False):
            yield Span(start, group.end(), IBAN)
            return
    if usual := _USUAL_IBAN.at(text, start):
        yield Span(start, usual.end(), IBAN)


def _find_card(text: str, start: int, end: int) -> Iterator[Span]:
    if not (found := _CARD.match(text, start)):
        return
    from stdnum import luhn

    groups = _GROUP.findall(found[0])
    digits = "".join(groups)
    if len(groups) > 2 and all(group.endswith("0") for group in groups):
        return  # prices, or an engine's revolutions
    is_usual = (
        len(digits) == 16 and digits[0] in "45" and (len(groups) < 3 or groups != sorted(groups))
    )
    if (is_usual or luhn.is_valid(digits)) and not digits.endswith("000000"):
        yield Span(start, found.end(), IBAN)


def _find_fiscal_code(text: str, start: int, end: int) -> Iterator[Span]:
    for first in range(max(0, start - 8), start - 5):
        is_word_start = not first or not text[first - 1].isalnum()
        if is_word_start and (found := _FISCAL_CODE.match(text, first)):
            yield Span(first, found.end(), FISCAL_CODE)
            return


def _find_announced(text: str, start: int, end: int) -> Iterator[Span]:
    for placeholder, pattern in _ANNOUNCED.items():
        if found := pattern.at(text, start):
            yield Span(found.start("number"), found.end("number"), placeholder)


ACCOUNT_RULES = (
    Rule(
        _find_iban,
        words=_COUNTRIES,
        is_cue=lambda word: word.isupper() or word.lower() not in _COUNTRIES_OR_WORDS,
        shape=r"(?i)(?:(?<![^\W_])|(?<=iban))[a-z]{2}-?\d\d",
    ),
    Rule(_find_card, shape=r"(?<![\d])(?<!\d[.,])(?:[3-6]\d{3}|2[2-7]\d\d)"),
    Rule(_find_fiscal_code, shape=r"(?i)(?<!\d)\d[\dl-v][a-ehlmprst][\dl-v]{2}"),
    Rule(_find_announced, words="conto c ccp postepay carta account iva piva ssn codice friend id"),
)
