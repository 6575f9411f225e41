"""Names and nicknames that their place or shape gives away: openings, signatures, "Zaffy91"."""

from collections.abc import Iterator

from .cued_names import is_name
from .first_names import Doubt, doubt_about, everyday_names, is_first_name
from .full_names import end_of_name
from .leads import Odds
from .rules import NAME, USER, Pattern, Rule, Span
from .vocabulary import FAMILIAR, commonness, is_attested, language_at, unstretched

_YOU = (
    "hai sei tu ti te puoi devi vuoi sai scusa scusami guarda fai dovresti potresti grazie"
    " complimenti benvenuto benvenuta"
)
_BETWEEN = "se|non|ma|come|che|mi|ci|ne|lo|la|anche|cosa|dove"
_BEFORE_YOU = Pattern(
    r"(?<=(?:^|[.!?\n,]|\b(?:ma|e|però|ok|s[iì]|no|ah|eh|comunque|cmq|allora|quindi)) ?"
    r"\b(?P<word>\p{L}\w{2,29})[ ,.:!]{1,5}"
    rf"(?:(?:{_BETWEEN}) ){{0,2}})"
)
_OPENING = Pattern(
    r"(?<=^\W{0,3})\w+ ?(?:[,:!]|\.\.|(?:ho|io|ma|se|mi|come|ben|buon\w*|s[iì]|no|non so|purtroppo"
    r"|comunque|cmq|davvero|confermo|concordo|anch\w*|avevo|credo|penso|secondo me)\b)"
)
_CALLED_OUT = Pattern(r"(?<=^\W{0,3})\w+(?<![aiu]t[aeio]|re|[iàéò]) ?,")
_SIGNATURE = Pattern(
    r"(?<=[^\w ,:'’(/#\"] ?-? ?|\d |\bby |\bbuon[aeio]? \w+ )"
    r"\w+(?: (?-i:\p{Lu})\w*\.?)?[^\w?]{0,8}(?:\b[xd]d?\W*)?$"
)
_LAST_WORD = Pattern(
    r"(?<!\b(?:d[aei]\w{0,3}|[ans]d?|in|su\w{0,3}|nel\w*|al\w{0,2}|con|il|l[aeo]|i|gli|un[ao]?|the"
    r"|of) |['’]"
    r"|(?-i:\w \p{Lu}\w* ))\w+\W{0,8}$"
)
_NICKNAME = Pattern(
    r"(?<![\w/.=@#-])(?!FISCAL_CODE|BIRTH_DATE)"
    r"(?P<stem>\p{L}{3,25}|\p{L}{2,20}(?:_\p{L}{2,20}){1,2})"
    r"(?:_?(?:(?P<year>(?:19)?[5-9]\d)|\d{2,20}))?(?![\w@]|\.\w)"
)
_QUOTED = Pattern(r"""(?<=\[)quote="?(?P<name>[^\[\],";\n]{2,40})""")


def _may_be_name(word: str) -> bool:
    if len(word) < 3 or not word[0].isupper():
        return False
    if word.isupper():
        return word.lower() in everyday_names()
    return not commonness(word.lower()) or is_first_name(word.lower())


def _is_unknown(text: str, start: int, end: int) -> bool:
    language = language_at(text, start)
    return not any(is_attested(word, language) for word in unstretched(text[start:end].lower()))


def _find_at_edge(text: str, start: int, end: int) -> Iterator[Span]:
    lower = text[start:end].lower()
    if is_first_name(lower):
        is_called = _SIGNATURE.at(text, start) or (
            doubt_about(lower) is not Doubt.NEEDS_CUE
            and (_OPENING.at(text, start) or _LAST_WORD.at(text, start))
        )
    else:
        is_called = _OPENING.at(text, start) or _SIGNATURE.at(text, start)
        if is_called and not _CALLED_OUT.at(text, start) and not _is_unknown(text, start, end):
            return
    if is_called and is_name(text, start, end, Odds.FAIR):
        yield Span(start, end_of_name(text, start, end), NAME)


def _find_before_you(text: str, start: int, end: int) -> Iterator[Span]:
    if not (found := _BEFORE_YOU.at(text, start)):
        return
    word, (start, end) = found["word"], found.span("word")
    if is_first_name(word.lower()):
        odds = Odds.WEAK
    elif not commonness(word.lower()):
        odds = Odds.FAIR
    else:
        return
    if is_name(text, start, end, odds):
        yield Span(start, end, NAME)


def _find_by_shape(text: str, start: int, end: int) -> Iterator[Span]:
    if not (found := _NICKNAME.at(text, start)):
        return
    stem = found["stem"].lower()
    if "_" in stem:
        is_nickname = not all(commonness(part) >= FAMILIAR for part in stem.split("_"))
    elif is_first_name(stem):
        is_nickname = len(stem) > 3 or bool(found["year"])
    elif found["year"]:
        is_nickname = commonness(stem) < FAMILIAR and (len(stem) > 3 or found["stem"].istitle())
    else:
        is_nickname = len(stem) > 5 and _is_unknown(text, *found.span("stem"))
    if is_nickname:
        yield Span(start, found.end(), USER)


def _find_quoted(text: str, start: int, end: int) -> Iterator[Span]:
    if found := _QUOTED.at(text, start):
        yield Span(found.start("name"), found.end("name"), USER)


ADDRESSING_RULES = (
    Rule(_find_at_edge, is_cue=_may_be_name, at_edges=True),
    Rule(_find_before_you, words=_YOU),
    # An underscore, or a number: often a year of birth.
    Rule(_find_by_shape, shape=r"(?<!\w)[^\W\d_]{3,25}(?:_[^\W\d_]{3}|_?\d\d+\b)"),
    Rule(_find_quoted, shape=r"(?i)(?<=\[)quote="),
)
