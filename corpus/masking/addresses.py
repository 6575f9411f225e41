"""A street with its number. A street alone is a place, and stays."""

from collections.abc import Iterator

from .rules import ADDRESS, Pattern, Rule, Span
from .vocabulary import GRAMMATICAL, commonness

_STREET = (
    "via viale piazza piazzale piazzetta corso largo vicolo strada contrada lungomare calle"
    " località borgo"
)
_SHORT_STREET = r"v\.le|p\.z?za|p\.le|c\.so"
_PARTICLE = r"(?:d[aei]|del|dell[aeo]|dei|degli|da[il]|per|san|santa|f\.lli) |d(?:ell)?['’] ?"
_CAPITALISED = r"(?-i:\p{Lu})(?:\p{L}|['’](?=\p{L})){0,20}\.?"
_NO_QUANTITY = (
    r"(?![\d%°€]|[.,:/]\d{2}|-\d\b| ?(?:euro|€|mil|mln|km|[cm]?m\b|mt|metri|min|ore|anni"
    r"|mesi|giorni|volte|punti|gol))"
)
_NO_CABLE = r"(?!(?:usb|hdmi|wifi|lan|sata|ssh|ftp)\b)"
_NUMBER = (
    r"(?:(?:n[.°r]{0,2}|(?:al )?(?:numero|civico)) ?)?(?<![\p{L}'’](?<!\bn)|\bp\.)"
    rf"(?:1[0-4]\d\d|\d{{1,3}})(?:/?[a-dr]\b|/\d\b| ?bis)?{_NO_QUANTITY}\b"
)
_ITALIAN = Pattern(
    # "va via Rossi, 20 milioni" and "nel corso del 2010" name no street.
    r"(?<!\b(?:va|vai|vado|and\w+|port\w+|d[aà]\w*re|dat[oa]|mand\w+|butt\w+|nel|così|e) "
    r"|\d (?=(?-i:\p{Lu}{2})))"
    rf"(?:{_SHORT_STREET}|\w+) {_NO_CABLE}"
    rf"(?:(?:{_PARTICLE})?(?:{_CAPITALISED} ?|\d\d? (?=\p{{L}}+(?:bre|ile"
    rf"|gio|gno)\b))){{1,4}}"
    rf"(?:, ?| )?{_NUMBER}"
    rf"(?:[ ,–-]{{1,3}}\d{{5}}(?: {_CAPITALISED}){{1,3}}(?<!\.))?"
)
_ITALIAN_LOWER_CASE = Pattern(
    rf"(?:(?<=(?:\bin|indirizzo è) |(?:^|[\n,:] ?)(?!corso|largo))|(?=.{{5,40}}\d,? \d{{5}}\b"
    rf"|.{{5,40}} n[.°]))(?:{_SHORT_STREET}|\w+) (?:{_PARTICLE})?"
    rf"(?!di |del |statale |provinciale |d?alle ){_NO_CABLE}"
    rf"(?P<name>\p{{L}}+(?: (?!n\b|al\b)\p{{L}}+){{0,2}}?),? {_NUMBER}"
)
_ENGLISH_STREET = "street st road rd avenue ave lane drive boulevard blvd terrace court way square"
_ENGLISH = Pattern(
    rf"(?<!(?:hard|disk|wheel|test) )(?<=(?<![\w.,:/])(?P<lead>\d{{1,5}}[a-d]?,? (?:{_CAPITALISED} "
    rf"|\d\d?(?:st|nd|rd"
    rf"|th) ){{1,3}}))(?-i:\p{{Lu}})\w+"
    r"|(?<=\bat (?P<lead>\d{1,5} (?:\p{L}+ ){1,2}))(?:street|road|avenue)"
)


def _find_italian(text: str, start: int, end: int) -> Iterator[Span]:
    if found := _ITALIAN.at(text, start):
        yield Span(start, found.end(), ADDRESS)
    elif found := _ITALIAN_LOWER_CASE.at(text, start):
        words = found["name"].lower().split()  # not "in piazza con 20 amici"
        if all(commonness(word, "it") < GRAMMATICAL for word in words):
            yield Span(start, found.end(), ADDRESS)


def _find_english(text: str, start: int, end: int) -> Iterator[Span]:
    if found := _ENGLISH.at(text, start):
        yield Span(found.start("lead"), found.end(), ADDRESS)


ADDRESS_RULES = (
    Rule(_find_italian, words=_STREET, shape=rf"(?i)\b(?:{_SHORT_STREET})$"),
    Rule(_find_english, words=_ENGLISH_STREET),
)
