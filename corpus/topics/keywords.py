"""Finding a taxonomy's keywords in text, and weighing them as evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import log1p, sqrt

import numpy as np
from numpy.typing import NDArray

from .taxonomy import Topic
from .words import frequencies, frequency, plain_words

# The plural endings for a singular's, in Italian and English. The first that fits is used.
_PLURALS = {
    "ista": "isti iste", "cia": "ce cie", "gia": "ge gie", "ca": "che", "ga": "ghe", "co": "chi ci",
    "go": "ghi gi", "io": "i", "o": "i os", "a": "e as", "e": "i es", "y": "ies ys", "": "s",
}  # fmt: skip
_SHORTEST_ITALIAN_SINGULAR = 4
# A word starts to count when it is this many times as frequent as in everyday language.
_NOTABLE = 30
_PHRASE_FREQUENCY = 3e-6
# A shorter text is weighed as if it had this many words, or any word in it would be notable.
_FEWEST_WORDS = 200
_TYPICAL_WORDS = 500


class Keywords:
    """An index from words and phrases to the positions of the topics that list them."""

    def __init__(self, taxonomy: Sequence[Topic]) -> None:
        self._size = len(taxonomy)
        self._whole: dict[str, set[int]] = defaultdict(set)
        self._stems: dict[str, set[int]] = defaultdict(set)
        self._phrase_lengths: dict[str, set[int]] = defaultdict(set)
        for position, topic in enumerate(taxonomy):
            for keyword in topic.keywords:
                self._add(keyword, position)
        self.topics = cache(self._topics)
        self._chance_per_word = cache(self._chance)

    def find(self, words: Sequence[str]) -> Iterator[str]:
        """Each keyword among these plain words. A phrase hides the words it is made of."""
        covered = 0
        for start, word in enumerate(words):
            if start < covered:
                continue
            for length in sorted(self._phrase_lengths.get(word, ()), reverse=True):
                if self.topics(phrase := " ".join(words[start : start + length])):
                    yield phrase
                    covered = start + length
                    break
            else:
                if self.topics(word):
                    yield word

    def evidence(self, text: str, lang: str) -> NDArray[np.float64]:
        """For each topic, how far its keywords stand out, less what any text has by chance."""
        words = plain_words(text)
        length = max(len(words), _FEWEST_WORDS)
        found = self._share_out(
            (keyword, surprise(keyword, count / length, lang))
            for keyword, count in Counter(self.find(words)).items()
        )
        return found - len(words) * self._chance_per_word(lang)

    def _chance(self, lang: str) -> NDArray[np.float64]:
        return self._share_out(
            (word, share * surprise(word, 1 / _TYPICAL_WORDS, lang))
            for word, share in frequencies(lang).items()
            if self.topics(word)
        )

    def _share_out(self, weights: Iterable[tuple[str, float]]) -> NDArray[np.float64]:
        totals = np.zeros(self._size)
        for keyword, weight in weights:
            topics = self.topics(keyword)
            totals[topics] += weight / sqrt(len(topics))
        return totals

    def _add(self, keyword: str, position: int) -> None:
        words = plain_words(keyword)
        phrase = " ".join(words)
        if len(words) > 1:
            self._phrase_lengths[words[0]].add(len(words))
        if keyword.endswith("*"):
            self._stems[phrase].add(position)
        else:
            for form in (phrase, *_plurals(phrase)):
                self._whole[form].add(position)

    def _topics(self, found: str) -> list[int]:
        stems = (found[:end] for end in range(found.rfind(" ") + 2, len(found) + 1))
        by_stem = (self._stems[stem] for stem in stems if stem in self._stems)
        return sorted(self._whole.get(found, set()).union(*by_stem))


def surprise(keyword: str, share: float, lang: str) -> float:
    """How remarkable it is that a word or phrase makes up this share of a text."""
    usual = _PHRASE_FREQUENCY if " " in keyword else frequency(keyword, lang)
    return log1p(share / (usual * _NOTABLE))


def _plurals(phrase: str) -> list[str]:
    if len(phrase) < _SHORTEST_ITALIAN_SINGULAR:
        return [f"{phrase}s"] if len(phrase) > 2 else []
    ending = next(filter(phrase.endswith, _PLURALS))
    return [phrase.removesuffix(ending) + plural for plural in _PLURALS[ending].split()]
