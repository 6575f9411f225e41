"""Telephone numbers. Their layout makes them candidates, and `phonenumbers` judges them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from .rules import PHONE, Pattern, Rule, Span

_GAP = r"(?: ?[)]? ?[-–./\\_*]? ?[(]?)"
_RUN = re.compile(rf"\(?(?:\+ ?)?\d(?:{_GAP}\d){{7,17}}")
_GROUP = re.compile(r"\d+")
_IN_A_NUMBER = re.compile(r"(?:\d|(?<!\d{6})[.,:/-](?<=\d.))\Z")
_NUMBER_BEFORE = re.compile(r"\d[ -]{1,3}\Z")
_PART_NUMBER = re.compile(
    r"\b(?:cod(?:ice)?|ean|isbn|art|seriale|telaio|matricola|part number)\W{1,3}\Z", re.I
)
_CONTEXT = 14
_NUMBER_AFTER = re.compile(r"[ ./-]{1,3}\+?\d")
_MORE = re.compile(r"\d|,\d\d?\b| ?(?:km|lire|euro|eur\b|€|\$|%|[mk]?hz|giri|punti|mm\b)", re.I)
_DATE_TIME_OR_AMOUNT = re.compile(
    r"(?:[0-3]\d([-/. ])[01]?\d\1(?:19|20)\d\d\b|[0-3]\d([-/.])[01]\d\2\d\d(?:$|(?!\2)\D)"
    r"|[0-2]\d[./][0-5]\d ?[-–/ ] ?\d\d?[./]\d\d\b|\d{1,3}(?:\.\d{3})+$|.*000\D?000"
    r"|.*\.000\D.*\.000$)"
)

# After a word like "cell", a number need not be a valid one, nor even be written in figures.
_FIGURE = (
    "zero|uno|due|tre|quattro|cinque|sei|sette|otto|nove|one|two|three|four|five|six|seven|eight"
    "|nine"
)
_ANNOUNCED = Pattern(
    r"\w+(?:[ .:]{1,3}(?:di|telefono|cell\w*|tel|al|allo|il|sul|numero|n°?|è|e['’]?|is|es|me|at"
    r"|on)(?!\w)){0,4}"
    rf"[ .:=]{{0,4}}(?P<number>\(?\+?(?:\d|{_FIGURE})(?:{_GAP}(?:\d|{_FIGURE}"
    rf"|(?-i:O))){{6,12}})(?![\w]|{_GAP}\d)"
)
_ANNOUNCING = (
    "tel telefono cell cel cellulare fax whatsapp whatsap wa sms chiama chiamami chiamatemi"
    " chiamare contattami contattatemi contattarmi telefonare telefonami recapito numero phone"
    " mobile call telephone teléfono móvil"
)
_OF_ANYTHING = {"numero", "chiama", "call", "mobile"}


def _find(text: str, start: int, end: int) -> Iterator[Span]:
    run = _RUN.match(text, start)
    if not run or _IN_A_NUMBER.search(text, max(0, start - 2), start):
        return
    if _PART_NUMBER.search(text, max(0, start - _CONTEXT), start):
        return
    groups = list(_GROUP.finditer(text, start, run.end() + 1))
    after_a_number = bool(_NUMBER_BEFORE.search(text, max(0, start - 4), start))
    while groups:
        end = groups[-1].end()
        digits = [group[0] for group in groups]
        in_a_table = after_a_number or bool(_NUMBER_AFTER.match(text, end))
        if not _MORE.match(text, end) and _is_phone(text[start:end], digits, in_a_table):
            yield _span(text, start, end)
            return
        groups.pop()


def _span(text: str, start: int, end: int) -> Span:
    is_aside = text[start] == "(" and ")" not in text[start:end]
    return Span(start + is_aside, end, PHONE)


def _is_phone(written: str, groups: list[str], in_a_table: bool) -> bool:
    """`groups` are its runs of digits."""
    digits, sizes = "".join(groups), list(map(len, groups))
    if not 8 <= len(digits) <= 15 or _DATE_TIME_OR_AMOUNT.match(written):
        return False
    if in_a_table and max(sizes) < 6 and sizes[-2:] not in ([3, 4], [4, 4], [4, 3]):
        return False
    if set(sizes) == {2} and groups == sorted(groups):
        return False  # a lottery's draw
    if "+" in written or digits.startswith("00"):
        return sizes[2:].count(1) < 2 and _is_valid("+" + digits.removeprefix("00"), "IT")
    if sizes in ([3, 3, 4], [1, 3, 3, 4]) and "/" not in written and _is_valid(digits, "US"):
        return True
    if digits[0] == "0":
        # With so few digits and no area code set off, it is as likely a part number.
        is_code = len(sizes) == 1 and len(digits) < 9
        regions = ("IT", "GB", "CH", "FR") if len(digits) >= 10 else ("IT",)
        return not is_code and sizes[0] > 1 and any(_is_valid(digits, r) for r in regions)
    if digits[0] == "3" and sizes[0] in (1, 2, 3, 4, 6, 9, 10, 12):
        is_too_long = len(digits) > 10 and not digits.startswith("39")
        is_spelled_out = sizes == [1] * 10
        if is_too_long or (sizes[0] == 1 and not is_spelled_out):
            return False
        return sizes not in ([3, 3, 3], [6, 6], [4, 4, 4]) and _is_valid(digits, "IT")
    return False


@lru_cache(maxsize=1024)
def _is_valid(number: str, region: str) -> bool:
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException:
        return False
    judge = phonenumbers.is_possible_number if number[0] == "+" else phonenumbers.is_valid_number
    return judge(parsed)


def _find_announced(text: str, start: int, end: int) -> Iterator[Span]:
    if not (found := _ANNOUNCED.at(text, start)):
        return
    number = found["number"]
    is_vague = text[start : found.start("number")].strip(" :").lower() in _OF_ANYTHING
    if is_vague and (len(number) < 9 or number[0] not in "+03tz"):
        return
    if not _DATE_TIME_OR_AMOUNT.match(number) and not _MORE.match(text, found.end()):
        yield _span(text, *found.span("number"))


PHONE_RULES = (
    Rule(
        _find, shape=r"(?<![\d+])(?:\(?(?:\+|0\d|3\d\d|3[2-9]?$|39\b|[2-9]\d\d(?!\d))|1-(?=\d{3}))"
    ),
    Rule(_find_announced, words=_ANNOUNCING),
)
