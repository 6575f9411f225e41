"""How common a word is, by wordfreq: what tells a name from an ordinary word."""

import math
import re
import string
from functools import cache, lru_cache
from itertools import chain

LANGUAGES = ("it", "en", "es")
# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
ORDINARY = 3.0
FAMILIAR = 4.2
EVERYDAY = 5.3
GRAMMATICAL = 5.8

_CONTEXT = 80
_STRETCHED = re.compile(r"(.)\1+")
_STRETCHED_FAR = re.compile(r"(.)\1\1+")


def commonness(word: str, language: str | None = None) -> float:
    """The Zipf value of a lower-case word, by default its highest; 0 if less than ordinary."""
    frequency = _frequencies(language).get(word) if language else _highest_frequency(word)
    return math.log10(frequency) + 9 if frequency else 0


@lru_cache(maxsize=1 << 15)
def _highest_frequency(word: str) -> float:
    return max(_frequencies(language).get(word, 0) for language in LANGUAGES)


def is_attested(word: str, language: str) -> bool:
    """Whether a lower-case word occurs at all in a language: once in a hundred million words."""
    return word in _frequencies(language) or word in _all_words(language)


@lru_cache(maxsize=1 << 12)
def is_misspelling(word: str, language: str) -> bool:
    """Whether a letter more, less or other makes a lower-case word an ordinary one."""
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    variants = (
        before + letter + after[skipped:]
        for before, after in cuts
        for letter in ("", *string.ascii_lowercase)
        for skipped in (0, 1)
    )
    return any(map(_frequencies(language).__contains__, variants))


def unstretched(word: str) -> set[str]:
    """A word, and the words that it may draw out: "milleee" is "mille"."""
    if not _STRETCHED.search(word):
        return {word}
    ending = word.rstrip(word[-1]) + word[-1]
    return {word, ending, _STRETCHED_FAR.sub(r"\1", ending), _STRETCHED_FAR.sub(r"\1\1", ending)}


def language_at(text: str, place: int) -> str:
    """The likeliest language of the words around a place."""
    words = text[max(0, place - _CONTEXT) : place + _CONTEXT].lower().split()
    return max(LANGUAGES, key=lambda language: len(_commonest(language).intersection(words)))


@cache
def _commonest(language: str) -> frozenset[str]:
    threshold = 10 ** (EVERYDAY - 9)
    frequencies = _frequencies(language)
    return frozenset(word for word, frequency in frequencies.items() if frequency >= threshold)


@cache
def _frequencies(language: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict(language, "small")


@cache
def _all_words(language: str) -> dict[str, None]:
    """A dict of strings, read past wordfreq's cache, is one that the garbage collector skips."""
    from wordfreq import available_languages, read_cBpack

    return dict.fromkeys(chain.from_iterable(read_cBpack(available_languages("large")[language])))
