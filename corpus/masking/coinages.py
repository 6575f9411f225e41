"""Telling a made-up word, as most nicknames are, from a rare or mistyped one."""

import re
from functools import lru_cache

from .vocabulary import commonness, is_attested, is_misspelling, language_at, unstretched

# So short a word is always a letter away from some other.
_SHORT = 5
_NOT_ITALIAN = re.compile(r"[jkwxy]|[bcdfghmpqstvz]$")
_WITH_PRONOUNS = re.compile(r"(\w{4,}?)(?:[mtvcs]i|(?:[mtvcs]e|glie)?(?:l[aeio]|ne)|gli)")
_ALTERED = re.compile(r"(\w{4,}?)h?(?:in|on|ett|ucci|acci|issim|os)[aeio]")
_VERB = re.compile(r"(?:iamo|[ae]vo|rei|[ei]rò|mente)$")


def is_coined(word: str, language: str) -> bool:
    """Whether a lower-case word is none of the language's, nor a slip or a form of one."""
    spellings = unstretched(word)
    if any(map(commonness, spellings)):
        return False
    if is_known(word, language):
        return language == "it" and (len(word) <= _SHORT or looks_foreign(word))
    return not is_word_form(word, language)


def is_unheard_of(text: str, start: int, end: int) -> bool:
    """Whether a word of a text is coined, and does not occur in its language even rarely."""
    word = text[start:end].lower()
    if commonness(word):
        return False
    language = language_at(text, start)
    return not is_known(word, language) and not is_word_form(word, language)


@lru_cache(maxsize=1 << 14)
def is_known(word: str, language: str) -> bool:
    """Whether a lower-case word occurs in a language, perhaps drawn out."""
    return any(is_attested(spelling, language) for spelling in unstretched(word))


def is_word_form(word: str, language: str) -> bool:
    """Whether a rare lower-case word is a common one inflected, altered or mistyped."""
    return len(word) > _SHORT and (
        is_verb_form(word) or _is_altered(word) or is_misspelling(word, language)
    )


def looks_foreign(word: str) -> bool:
    """Whether a lower-case word is spelled as no Italian word is."""
    return bool(_NOT_ITALIAN.search(word))


def is_verb_form(word: str) -> bool:
    """Whether a lower-case word is an Italian verb or adverb, by its ending: "toglimi"."""
    if len(word) <= _SHORT:
        return False
    if _VERB.search(word) and is_attested(word, "it"):
        return True
    found = _WITH_PRONOUNS.fullmatch(word)
    return bool(found and found[1].endswith(("ar", "er", "ir", "te", "ndo", "iamo")))


def _is_altered(word: str) -> bool:
    """Whether it is an ordinary Italian word made small or large: "notiziona"."""
    found = _ALTERED.fullmatch(word)
    return bool(found and any(commonness(found[1] + end, "it") for end in ("o", "a", "e", "ia")))
