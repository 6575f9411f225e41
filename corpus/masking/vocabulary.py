"""How common a word is, by wordfreq: what tells a name from an ordinary word."""

import gzip
import re
from functools import cache
from importlib.util import find_spec
from itertools import repeat, takewhile
from pathlib import Path

LANGUAGES = ("it", "en", "es")
# On the Zipf scale, where 3 is once in a million words and 6 once in a thousand.
ORDINARY = 3.0
FAMILIAR = 4.2
EVERYDAY = 5.3
GRAMMATICAL = 5.8

# wordfreq's bands from where its small lists end, to Zipf 1.5. Rarer words tell little.
_RARE_BANDS = range(600, 750)
_CONTEXT = 60
_STRETCHED = re.compile(r"(.)\1(?:\1|(?<=[aeiou])$)")
_STRETCHED_FAR = re.compile(r"(.)\1\1+")


def commonness(word: str, language: str | None = None) -> float:
    """The Zipf value of a lower-case word, by default its highest; 0 if less than ordinary."""
    if language:
        return _ordinary_words(language).get(word, 0)
    italian, english, spanish = map(_ordinary_words, LANGUAGES)
    return max(italian.get(word, 0), english.get(word, 0), spanish.get(word, 0))


def italian_zipf(word: str) -> float:
    """A lower-case word's Zipf value down to 1.5 in Italian writing, foreign words and all."""
    return _ordinary_words("it").get(word) or _rare_words().get(word, 0)


def is_attested(word: str) -> bool:
    return bool(commonness(word) or italian_zipf(word))


def unstretched(word: str) -> str:
    """The likeliest word that a lower-case one draws out: "milleee" is "mille"."""
    if not _STRETCHED.search(word):
        return word
    ending = word.rstrip(word[-1]) + word[-1]
    spellings = {ending, _STRETCHED_FAR.sub(r"\1", ending), _STRETCHED_FAR.sub(r"\1\1", ending)}
    return max(word, *sorted(spellings), key=lambda each: commonness(each) or italian_zipf(each))


def language_at(text: str, place: int) -> str:
    """The likeliest language of the words around a place."""
    words = text[max(0, place - _CONTEXT) : place + _CONTEXT].lower().split()
    if _commonest_abroad().isdisjoint(words):
        return "it"
    counts = [len(_commonest(language).intersection(words)) for language in LANGUAGES]
    return LANGUAGES[counts.index(max(counts))]


@cache
def _commonest_abroad() -> frozenset[str]:
    return (_commonest("en") | _commonest("es")) - _commonest("it")


@cache
def _commonest(language: str) -> frozenset[str]:
    words = _ordinary_words(language)  # from the commonest down
    return frozenset(takewhile(lambda word: words[word] >= EVERYDAY, words))


@cache
def _ordinary_words(language: str) -> dict[str, float]:
    return _zipf_values(f"small_{language}", range(_RARE_BANDS.start))


@cache
def _rare_words() -> dict[str, float]:
    return _zipf_values("large_it", _RARE_BANDS)


def _zipf_values(list_name: str, bands: range) -> dict[str, float]:
    """One of wordfreq's lists. It comes in bands a hundredth of a Zipf unit wide, from 9 down.

    `wordfreq.read_cBpack` describes the format. Importing that package takes longer than masking
    a thousand posts, so its file is read here.
    """
    import msgpack  # type: ignore[import-untyped]

    package = find_spec("wordfreq")
    assert package and package.origin
    path = Path(package.origin).parent / "data" / f"{list_name}.msgpack.gz"
    values: dict[str, float] = {}
    with gzip.open(path) as file:
        unpacker = msgpack.Unpacker(file, use_list=False)
        unpacker.read_array_header()
        for _ in range(1 + bands.start):  # the first item is a header
            unpacker.skip()
        for band, words in zip(bands, unpacker, strict=False):
            values.update(zip(words, repeat((900 - band) / 100)))
    return values
