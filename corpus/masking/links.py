"""E-mail addresses, links and handles."""

from collections.abc import Iterator

from .rules import EMAIL, URL, USER, Pattern, Rule, Span
from .vocabulary import FAMILIAR, commonness, is_attested, language_at

_ENDINGS = (
    "it|com|net|org|eu|biz|gov|edu|ch|fr|uk|nl|ru|pl|pt|br|jp|au|nz|sm|xyz|cl|ar|mx|cz|hu|dk|gr|hr"
    "|cn|tk"
)
# After a full stop that lacks its space, these are as often the next sentence's first word.
_WORD_ENDINGS = (
    "info|de|es|tv|us|ca|co|at|be|ie|ro|fi|se|lu|sk|blog|shop|store|online|site|app|dev|cloud|club"
    "|name|photo|photography|design|art|space|website|tech|page"
)
_ENDING = rf"(?:{_ENDINGS}|{_WORD_ENDINGS})\b"
_PROVIDER = "(?:gmail|hotmail|yahoo|libero|virgilio|tiscali|outlook|icloud|protonmail|fastwebnet)"
_DOT = r"(?:\.| \. ?| ?[(\[{] ?(?:dot|punto|\.) ?[)\]}] ?| (?:dot|punto) )"
_LABEL = r"[\w-]{1,63}"
_MAILBOX = (
    r"(?:(?:[\w.%+-]{1,30}')?[\w.%+-]{1,64}"
    r"(?:(?: (?:dot|punto) | ?[(\[](?:dot|punto)[)\]] ?)\w{1,30}){0,2})"
)
_SPELLED_DOMAIN = rf"(?:{_LABEL}{_DOT}){{1,3}}{_ENDING}"
_DOMAIN = rf"(?:{_SPELLED_DOMAIN}|{_PROVIDER}\b(?:[.,]? ?{_ENDING})?)"

_EMAIL = Pattern(
    rf"(?<=(?P<lead>{_MAILBOX}))@(?:{_LABEL}\.{_ENDING}(?=\.(?-i:[A-Z][a-z]{{2}}))"
    rf"|{_LABEL}(?:\.{_LABEL}){{0,4}}\.[a-z]{{2}}\w*"
    rf"|{_LABEL},{_ENDING})"
    rf"|(?<=(?P<lead>{_MAILBOX} ?[(\[{{\"]? ?))(?:@|chiocciol(?:in)?a|#(?={_PROVIDER}))"
    rf"(?: ?[)\]}}\"])?\s?{_DOMAIN}"
    rf"|(?<=(?P<lead>{_MAILBOX} ?[(\[{{_-] ?))at? ?[)\]}}_-] ?{_DOMAIN}"
    # "look at example.org" is no address, so the mailbox or the domain must look like one.
    rf"|(?<=(?P<lead>{_MAILBOX} ))(?:(?<=(?:\d|[._]\w+) )at |(?-i:AT) "
    rf"|[ae]t (?={_PROVIDER}|{_LABEL} dot )){_SPELLED_DOMAIN}"
)
_MENTION = Pattern(
    r"(?<![\w@])@(?!USER\b|_+@|[\d.]+(?:[gmk]?hz|rpm|fps|v)?\b|tutti\b|all\b)(?:\w(?:[\w.-]*\w)?"
    r"| (?-i:[A-Z])\w+)"
)

# Up to white space, less the sentence's own punctuation.
_REST = r"""(?:[.,;:!?)\]'»”]*+[^\s<>".,;:!?)\]'»”]++)++"""
# "?t=123" is how ForumFree links to a thread of the same forum.
_LINK = Pattern(
    rf"(?<=(?P<lead>h?ttps?|hxxps?|ftp))://{_REST}|(?P<lead>)(?:www\.|\?t=(?=\d)){_REST}"
)
_SPELLED_LINK = Pattern(
    rf"(?P<lead>)www(?!\.\w){_DOT}{_SPELLED_DOMAIN}"
    rf"|(?<=(?P<lead>{_LABEL} ?[(\[]))(?:dot|punto|\.)[)\]] ?{_ENDING}"
)
_HOST = Pattern(
    rf"(?<=(?<![\w@-])(?P<lead>(?:{_LABEL}\.){{0,5}}(?P<name>{_LABEL})))\."
    rf"(?:(?:me|ee|be|ly|gl|gg|io|co|tv|gd|to)/{_REST}|[a-z]{{2,3}}/(?=\S{{0,200}}[\d/?=_.]\w"
    rf"|@){_REST}"
    rf"|(?:{_ENDINGS}|(?P<word>{_WORD_ENDINGS}))(?![^\W_]|['’]|\.{_ENDING})(?P<path>[/?]{_REST})?"
    rf"|(?P<word>io|me)(?![\w'’]))"
)

_SERVICES = "skype msn instagram insta ig telegram twitter tiktok snapchat discord psn gamertag"
_HANDLE = Pattern(
    r"\w+(?: (?:id|nick|name))?(?:(?: \w+){0,3}? ?: ?| (?:è|e['’]|is|sono|come|as) )"
    r"(?P<handle>\w[\w.-]{1,30}\w(?:#\d{4})?)(?![\w@:/])"
)


def _find_at_sign(text: str, start: int, end: int) -> Iterator[Span]:
    if found := _EMAIL.at(text, start):
        yield Span(found.end("lead") - len(found["lead"].lstrip(".")), found.end(), EMAIL)
    elif found := _MENTION.at(text, start):
        yield Span(start, found.end(), USER)


def _find_link(text: str, start: int, end: int) -> Iterator[Span]:
    found = _LINK.at(text, start)
    if not found and (found := _HOST.at(text, start)) and not found["path"]:
        name, ending = found["name"].lower(), text[start + 1 : found.end()]
        if name.isdigit() or ((found["word"] or ending.istitle()) and _is_word(name)):
            return
        if (
            ending.lower() == "it"
            and language_at(text, start) == "en"
            and commonness(name, "en") > FAMILIAR
        ):
            return  # "I like.it is"
    if found:
        yield Span(found.start("lead"), found.end(), URL)


def _find_spelled_link(text: str, start: int, end: int) -> Iterator[Span]:
    if found := _SPELLED_LINK.at(text, start):
        yield Span(found.start("lead"), found.end(), URL)


def _is_word(name: str) -> bool:
    return len(name) < 4 or is_attested(name)


def _find_handle(text: str, start: int, end: int) -> Iterator[Span]:
    if (found := _HANDLE.at(text, start)) and not _is_word(found["handle"].lower()):
        yield Span(found.start("handle"), found.end("handle"), USER)


LINK_RULES = (
    Rule(
        _find_at_sign, words="chiocciola chiocciolina at et", shape=r"@|#(?=\w+\.)|(?<=[(\[])a[)\]]"
    ),
    Rule(
        _find_link,
        shape=rf"(?i)://|www\.|\?t=\d|(?<=\w)\.(?:{_ENDING}|(?:io|me)\b|[a-z]{{2,3}}/|[a-z]{{2,3}}_)",
    ),
    Rule(_find_spelled_link, words="www dot", shape=r"(?<=[(\[])(?:punto|\.)[)\]]"),
    Rule(_find_handle, words=_SERVICES),
)
