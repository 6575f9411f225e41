"""How common a word is, by wordfreq: what tells a name from an ordinary word."""

import gzip
import re
import string
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

LANGUAGES = ("it", "en", "es")
# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
ORDINARY = 3.0
FAMILIAR = 4.2
EVERYDAY = 5.3
GRAMMATICAL = 5.8
_OFTEN_MISTYPED = 3.5

_FIRST_RARE_BAND = 600  # where the small lists end
_LONGEST_WORD = 30
_CONTEXT = 80
_STRETCHED = re.compile(r"(.)\1+")
_STRETCHED_FAR = re.compile(r"(.)\1\1+")


def commonness(word: str, language: str | None = None) -> float:
    """The Zipf value of a lower-case word, by default its highest; 0 if less than ordinary."""
    return _ordinary_words(language).get(word, 0) if language else _highest(word)


@lru_cache(maxsize=1 << 15)
def _highest(word: str) -> float:
    return max([_ordinary_words(language).get(word, 0) for language in LANGUAGES])


def is_attested(word: str, language: str) -> bool:
    """Whether a lower-case word occurs at all in a language: once in a hundred million words."""
    return word in _ordinary_words(language) or word in _rare_words(language)


@lru_cache(maxsize=1 << 12)
def is_misspelling(word: str, language: str) -> bool:
    """Whether a letter more, less, other or moved makes a lower-case word a common one."""
    if len(word) > _LONGEST_WORD:  # the variants grow with the square of its length
        return False
    cuts = [(word[:place], word[place:]) for place in range(len(word) + 1)]
    variants = (
        before + letter + after[skipped:]
        for before, after in cuts
        for letter in ("", *string.ascii_lowercase)
        for skipped in (0, 1)
    )
    swaps = (before + after[1::-1] + after[2:] for before, after in cuts)
    meant = _ordinary_words(language).keys() & chain(variants, swaps)
    return any(commonness(other, language) >= _OFTEN_MISTYPED for other in meant)


def unstretched(word: str) -> set[str]:
    """A word, and the words that it may draw out: "milleee" is "mille"."""
    if not _STRETCHED.search(word):
        return {word}
    ending = word.rstrip(word[-1]) + word[-1]
    return {word, ending, _STRETCHED_FAR.sub(r"\1", ending), _STRETCHED_FAR.sub(r"\1\1", ending)}


def language_at(text: str, place: int) -> str:
    """The likeliest language of the words around a place."""
    words = text[max(0, place - _CONTEXT) : place + _CONTEXT].lower().split()
    counts = [len(_commonest(language).intersection(words)) for language in LANGUAGES]
    return LANGUAGES[counts.index(max(counts))]


@cache
def _commonest(language: str) -> frozenset[str]:
    return frozenset(word for word, zipf in _ordinary_words(language).items() if zipf >= EVERYDAY)


@cache
def _ordinary_words(language: str) -> dict[str, float]:
    bands = enumerate(_bands("small", language))
    return {word: zipf for n, words in bands for zipf in [(900 - n) / 100] for word in words}


@cache
def _rare_words(language: str) -> dict[str, None]:
    """A dict of strings, unlike a set, is one that the garbage collector skips."""
    return dict.fromkeys(chain.from_iterable(_bands("large", language)[_FIRST_RARE_BAND:]))


def _bands(size: str, language: str) -> tuple[tuple[str, ...], ...]:
    """One of wordfreq's lists, in bands a hundredth of a Zipf unit wide, from 9 down.

    `wordfreq.read_cBpack` describes the format. Importing that package takes longer than masking
    a thousand posts, so its file is read here.
    """
    import msgpack  # type: ignore[import-untyped]

    package = find_spec("wordfreq")
    assert package and package.origin
    path = Path(package.origin).parent / "data" / f"{size}_{language}.msgpack.gz"
    _header, *bands = msgpack.unpackb(gzip.decompress(path.read_bytes()), use_list=False)
    return tuple(bands)
