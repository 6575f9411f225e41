"""The n-gram views of a text: what it says, and how it is written."""

import re

import numpy as np

from .ngrams import Ngrams, TokenNgrams, codes_of

TOKEN = re.compile(r"\w+|[^\w\s]")

_NUMBER_AND_UNIT = re.compile(r"(\d\d*) ?([^\W\d]{0,3})")
_WORD_RUN = re.compile(r"[aA0]+(?: [aA0]+)*")
_STEM = 5
_ALPHABETS = "".join(map(chr, range(0x530)))  # Latin, Greek and Cyrillic
_SHAPE_OF = codes_of(
    "".join(
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c
        for c in _ALPHABETS
    )
)


def tokens(text: str) -> list[str]:
    """Lower-case words, and each punctuation mark."""
    return TOKEN.findall(text.lower())


def stems(text: str) -> list[str]:
    """The start of each word, which in most languages is what its forms share."""
    return [token[:_STEM] for token in tokens(text)]


def endings(text: str) -> list[str]:
    """Short words whole and long ones by their ending: `sono -ta` shows who is speaking."""
    return [token if len(token) < _STEM else "-" + token[-2:] for token in tokens(text)]


def numbers(text: str) -> list[str]:
    """Each number to the nearest ten below, with the start of its unit: `25 anni` is `2x ann`."""
    return [f"{number[:-1]}x {unit}" for number, unit in _NUMBER_AND_UNIT.findall(text)]


def shapes(text: str) -> str:
    """`Ciao a TUTTI!!` becomes `Aa a AAAAA!!`."""
    codes = codes_of(text)
    shape = np.where(codes < len(_SHAPE_OF), _SHAPE_OF.take(codes, mode="clip"), codes)
    is_lower = shape == ord("a")
    repeated = np.flatnonzero(is_lower[1:] & is_lower[:-1])
    return np.delete(shape, repeated).tobytes().decode("utf-32-le")


def punctuation(text: str) -> str:
    """What stands between runs of words: `Ciao a tutti... bene ?` becomes `a... a ?`."""
    return _WORD_RUN.sub("a", shapes(text))


WORDS = TokenNgrams("words", tokens, 1, 1)
WORD_PAIRS = TokenNgrams("word pairs", tokens, 2, 2)
STEMS = TokenNgrams("stems", stems, 1, 1)
ENDINGS = TokenNgrams("endings", endings, 2, 2)
NUMBERS = Ngrams("numbers", numbers, 1, 1)
CHARACTERS = Ngrams("characters", str, 1, 4)
SHAPES = Ngrams("shapes", shapes, 1, 4)
PUNCTUATION = Ngrams("punctuation", punctuation, 1, 5)
