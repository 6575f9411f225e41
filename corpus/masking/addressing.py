"""Names and nicknames that their place or shape gives away: openings, signatures, "Zaffy91"."""

from collections.abc import Iterator

from .coinages import is_coined, is_unheard_of, is_word_form
from .cued_names import is_name
from .first_names import Doubt, doubt_about, everyday_names, is_first_name
from .full_names import end_of_name
from .leads import Odds
from .rules import NAME, USER, Pattern, Rule, Span
from .vocabulary import FAMILIAR, commonness, language_at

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
_OPENS = (
    r"(?<=^\W{0,3}(?:(?:s[iì]|no|ok|[aeo]h|ohi|ma|beh|allora|lol|vabb[eè]|certo|infatti|comunque"
    r"|cmq|x|per(?= \w+ ?:))\W{1,4})?)"
)
_OPENING = Pattern(
    rf"{_OPENS}\w+['’]? ?(?:[,:!]|\.\.|(?:ho|io|ma|se|mi|come|ben|buon\w*|s[iì]|no|non so|purtroppo"
    r"|comunque|cmq|davvero|confermo|concordo|anch\w*|avevo|credo|penso|secondo me|ciao|sono|so"
    r"|siamo|certo|spero|vedo|appena|hai? ragione)\b)"
)
# Within a few words, none of them a third person's verb, the author turns to the reader.
_SPOKEN_TO = Pattern(
    rf"{_OPENS}\w+(?:[ ,.:!'’]{{1,5}}(?!(?:è|ha|era|di)\b)(?-i:\p{{Ll}})+){{0,4}}?"
    rf"[ ,.:!'’]{{1,5}}(?:{_YOU.replace(' ', '|')}|tu[oaei]|tuoi|fammi|dimmi|spiegami|intendi)\b"
)
_CALLED_OUT = Pattern(rf"{_OPENS}\w+(?<![aiu]t[aeio]|re|[iàéò]) ?,")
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
    r"(?:_?(?:(?P<year>(?:19)?[5-9]\d)\p{L}{0,2}|\d{2,20}))?(?![\w@]|\.\w)"
)
_DATED = "anno anni classe del dal nel euro europei mondiali italia francia fifa mod win windows"
_QUOTED = Pattern(r"""(?<=\[)quote="?(?P<name>[^\[\],";\n]{2,40})""")


def _may_be_name(word: str) -> bool:
    lower = word.lower()
    if len(word) < 3 or lower == word.upper():  # a script without capitals
        return False
    if word.isupper():
        return lower in everyday_names()
    return not commonness(lower) or (word[0].isupper() and is_first_name(lower))


def _find_at_edge(text: str, start: int, end: int) -> Iterator[Span]:
    if _is_called(text, start, end) and is_name(text, start, end, Odds.FAIR):
        yield Span(start, end_of_name(text, start, end), NAME)


def _is_called(text: str, start: int, end: int) -> bool:
    """Whether a word at the edge of a text addresses someone, or signs it."""
    lower = text[start:end].lower()
    if text[start].islower():
        return bool(_SPOKEN_TO.at(text, start)) and is_coined(lower, language_at(text, start))
    if is_first_name(lower):
        places = [_SIGNATURE, _SPOKEN_TO]
        if doubt_about(lower) is not Doubt.NEEDS_CUE:
            places += [_OPENING, _LAST_WORD]
        return any(place.at(text, start) for place in places)
    if _CALLED_OUT.at(text, start):
        return True
    if _SIGNATURE.at(text, start):
        return is_unheard_of(text, start, end)
    is_opening = _OPENING.at(text, start) or _SPOKEN_TO.at(text, start)
    return bool(is_opening) and is_coined(lower, language_at(text, start))


def _find_before_you(text: str, start: int, end: int) -> Iterator[Span]:
    if not (found := _BEFORE_YOU.at(text, start)):
        return
    word, (start, end) = found["word"], found.span("word")
    if is_first_name(word.lower()):
        odds = Odds.WEAK
    elif not (commonness(word.lower()) or is_word_form(word.lower(), language_at(text, start))):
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
        is_nickname = _is_born_in(found["stem"], found["year"])
    else:
        is_nickname = len(stem) > 5 and is_unheard_of(text, *found.span("stem"))
    if is_nickname:
        yield Span(start, found.end(), USER)


def _is_born_in(stem: str, year: str) -> bool:
    """Whether a word and a year are a nickname: "Lupo83", not "anni80", "Euro88" or "VPT70"."""
    if stem.lower() in _DATED.split():
        return False
    if commonness(stem.lower()) < FAMILIAR and (len(stem) > 3 or stem.istitle()):
        return True
    return not stem.isupper() and not year.endswith(("0", "5"))


def _find_quoted(text: str, start: int, end: int) -> Iterator[Span]:
    if found := _QUOTED.at(text, start):
        yield Span(found.start("name"), found.end("name"), USER)


ADDRESSING_RULES = (
    Rule(_find_at_edge, is_cue=_may_be_name, at_edges=True),
    Rule(_find_before_you, words=_YOU),
    # An underscore, or a number: often a year of birth.
    Rule(_find_by_shape, shape=r"(?<!\w)[^\W\d_]{3,25}(?:_[^\W\d_]{3}|_?\d\d+[a-z]{0,2}\b)"),
    Rule(_find_quoted, shape=r"(?i)(?<=\[)quote="),
)
