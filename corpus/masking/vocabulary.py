"""How common a word is, by wordfreq: what tells a name from an ordinary word."""

import math
import re
from collections.abc import Sequence
from functools import cache

LANGUAGES = ("it", "en", "es")
# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
ORDINARY = 3.0
FAMILIAR = 4.2
EVERYDAY = 5.3
GRAMMATICAL = 5.8

_CONTEXT = 80
_STRETCHED = re.compile(r"(.)\1+")
_STRETCHED_FAR = re.compile(r"(.)\1\1+")


def commonness(word: str, languages: Sequence[str] = LANGUAGES) -> float:
    """The Zipf value of a lower-case word; 0 for one less than ordinary."""
    frequency = max(_frequencies(language, "small").get(word, 0) for language in languages)
    return math.log10(frequency) + 9 if frequency else 0


def is_attested(word: str, language: str) -> bool:
    """Whether a lower-case word occurs at all in a language: once in a hundred million words."""
    return word in _frequencies(language, "small") or word in _frequencies(language, "large")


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
    frequencies = _frequencies(language, "small")
    return frozenset(word for word, frequency in frequencies.items() if frequency >= threshold)


@cache
def _frequencies(language: str, size: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict(language, size)
