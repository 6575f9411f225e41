"""How common a word is: what tells a name from an ordinary word."""

import math
from collections.abc import Sequence
from functools import cache

LANGUAGES = ("it", "en", "es")
# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
ORDINARY = 3.0
EVERYDAY = 5.3
GRAMMATICAL = 5.8


def commonness(word: str, languages: Sequence[str] = LANGUAGES) -> float:
    """The Zipf value of a lower-case word; 0 for one less than ordinary."""
    frequency = max(_frequencies(language).get(word, 0) for language in languages)
    return math.log10(frequency) + 9 if frequency else 0


def likeliest_language(words: Sequence[str]) -> str:
    return max(LANGUAGES, key=lambda language: sum(map(_frequencies(language).__contains__, words)))


@cache
def _frequencies(language: str) -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict(language, "small")
