"""Names and nicknames that the words before them give away: "mi chiamo", "ciao", "quoto"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

from .coinages import is_known, is_unheard_of, is_verb_form, looks_foreign
from .first_names import (
    Doubt,
    doubt_about,
    everyday_names,
    is_first_name,
    is_likelier_a_word,
    names_nobody,
)
from .full_names import end_of_name
from .leads import LEADS_BY_WORD, Odds
from .rules import NAME, Pattern, Rule, Span
from .vocabulary import (
    EVERYDAY,
    FAMILIAR,
    GRAMMATICAL,
    commonness,
    is_misspelling,
    language_at,
    unstretched,
)

_WORD = r"(?P<word>(?:(?-i:[DO])['’])?[^\W\d_]\w{1,29})(?![\w@]|['’](?!s\b)\w|\.(?:it|com)\b)"
_ANOTHER = re.compile(rf"(?: ?, ?| (?:ed?|and|&|o) )(?:anche )?(?:a )?{_WORD}", re.IGNORECASE)
_ALIAS = re.compile(rf" ?\((?=[a-z]|\w+\d){_WORD}\)")
_INITIALS = 4  # at most so many capitals stand for a name
_CONTEXT = 10
_MOST_NAMES = 6
_EXCLAMATION = re.compile(r"[aeiouhj]+|.*(?:[aeiu]h+[aeiu]+h|(.)\1{5}).*")
_INFLECTED = re.compile(r"(?:issim[aeio]|mente|ese|iamo)$|^(?:benv|bentor|buon|graz|compl|ragaz)")
_VERB_OR_PLURAL = re.compile(
    r"(?:[òàì]|ndo|\w{6}i|[aei]r[eo]|rei|[aei]v[aio]|[aiu]t[aeio]|[aeir](?:l[aeio]|[mtvc]i|ne))$"
)


def is_name(text: str, start: int, end: int, odds: Odds) -> bool:
    """Whether the word from `start` to `end` names a person, given how surely one is expected."""
    word = text[start:end]
    is_shouted = word.isupper() and not text[max(0, start - _CONTEXT) : start].isupper()
    if is_shouted and is_first_name(word.lower()):
        word = word.title()
    answer = _judged_alone(word, odds)
    return _is_rare_enough(word, odds, language_at(text, start)) if answer is None else answer


@lru_cache(maxsize=1 << 15)
def _judged_alone(word: str, odds: Odds) -> bool | None:
    """None where it depends on the language of the text."""
    word = word.strip("_")
    lower = word.lower()
    spellings = unstretched(lower)
    if any(map(names_nobody, spellings)) or _EXCLAMATION.fullmatch(min(spellings, key=len)):
        return False
    if not word.replace("'", "").replace("’", "").isalpha():  # "Svet99", "lord_drake"
        return odds >= Odds.FAIR and sum(map(str.isalpha, word)) > 2
    common = max(map(commonness, spellings))
    if odds is Odds.CERTAIN:
        return common < (GRAMMATICAL if word.istitle() else EVERYDAY) or is_first_name(lower)
    if any(map(is_first_name, spellings)):
        return _is_used_as_name(word, odds, common)
    if odds is Odds.WEAK or len(word) < 3 or common >= EVERYDAY or _INFLECTED.search(lower):
        return False
    if word[0].isupper() and not word.isupper():
        return None if common else not is_verb_form(lower)
    return False if common or len(set(lower)) < 3 else None


def _is_rare_enough(word: str, odds: Odds, language: str) -> bool:
    lower = word.lower()
    if word[0].isupper() and not word.isupper():
        common = max(commonness(spelling, language) for spelling in unstretched(lower))
        return common < FAMILIAR if odds is Odds.STRONG else not common
    if is_known(lower, language):
        if odds is Odds.FAIR:
            return language == "it" and word.islower() and looks_foreign(word)
        return len(word) <= _INITIALS if word.isupper() else not _VERB_OR_PLURAL.search(word)
    return odds is Odds.STRONG or not (is_verb_form(lower) or is_misspelling(lower, language))


def _is_used_as_name(word: str, odds: Odds, common: float) -> bool:
    lower = word.lower()
    doubt = doubt_about(lower)
    if word.istitle():
        return doubt is not Doubt.NEEDS_CUE or (odds >= Odds.FAIR and common < EVERYDAY)
    if doubt is Doubt.NEEDS_CUE:
        return odds is Odds.STRONG and common < FAMILIAR
    if doubt is Doubt.NEEDS_CAPITAL:
        if odds is Odds.STRONG:
            return not is_likelier_a_word(lower)
        return odds is Odds.FAIR and common < FAMILIAR
    if lower in everyday_names() and len(word) > 3:
        return True
    return not common or (odds is Odds.STRONG and commonness(lower, "it") < EVERYDAY)  # "ben"


@cache
def _leads_after(cue: str) -> list[tuple[re.Pattern[str], list[tuple[Odds, Pattern]]]]:
    """Each gap that may follow a word, with the odds that it gives and what must come before."""
    by_gap = defaultdict(list)
    for lead in LEADS_BY_WORD[cue]:
        by_gap[lead.gap].append((lead.odds, _ending(lead.before)))
    return [(re.compile(gap + _WORD, re.IGNORECASE), ways) for gap, ways in by_gap.items()]


@cache
def _ending(before: str) -> Pattern:
    return Pattern(f"(?<={before})")


def _find(text: str, start: int, end: int) -> Iterator[Span]:
    for gap, ways in _leads_after(text[start:end].lower()):
        if not (found := gap.match(text, end)):
            continue
        for odds, before in ways:
            if not is_name(text, *found.span("word"), odds):
                break  # nor will it be at lower odds
            if before.at(text, start):
                commonest = EVERYDAY if odds is Odds.CERTAIN else FAMILIAR
                name_end = end_of_name(text, *found.span("word"), commonest=commonest)
                yield Span(found.start("word"), name_end, NAME)
                yield from listed_after(text, name_end, min(odds, Odds.FAIR))
                return


def listed_after(text: str, end: int, odds: Odds) -> Iterator[Span]:
    """The names that follow the one before `end`: "Ada (zaffy)", "Ada, Zaffy e Kevin"."""
    if (alias := _ALIAS.match(text, end)) and is_name(text, *alias.span("word"), Odds.FAIR):
        yield Span(*alias.span("word"), NAME)
        end = alias.end()
    for _ in range(_MOST_NAMES):
        found = _ANOTHER.match(text, end)
        if not found or not _is_listed_name(text, *found.span("word"), odds):
            return
        end = end_of_name(text, *found.span("word"))
        yield Span(found.start("word"), end, NAME)


def _is_listed_name(text: str, start: int, end: int, odds: Odds) -> bool:
    """Beside any name, a word with a capital that no language knows is one too."""
    if odds is Odds.WEAK and text[start].isupper() and is_unheard_of(text, start, end):
        odds = Odds.FAIR
    return is_name(text, start, end, odds)


CUED_NAME = Rule(_find, words=" ".join(LEADS_BY_WORD))
