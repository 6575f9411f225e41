"""Clean text, and what counts as a word."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse

MAX_POST_CHARACTERS = 1_000_000
# The markup of published sets whose text is plain but for entities, such as `&amp;`.
ESCAPED = "escaped"

# Controls, and the code points that XML or UTF-8 cannot carry.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_BREAKS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_URL = r"\W*(?i:(?:https?|ftp)://|www\.).*"
SMILEY = (
    r"(?::[\w+-]+:)+|[:;=]['-]?(?:[DPp]+|[OoSsXx3])|[Xx][Dd]+|</?3+|[B8]-?\)"
    r"|[oOTuUxX][._]+[oOTuUxX]"
)
_NOT_A_WORD = re.compile(rf"[\W_]*|{_URL}|(?:{SMILEY})[.,!?)]*")


def clean(text: str) -> str:
    """Drop control characters and outer space; write line breaks and accents one way."""
    if not text.replace("\n", "").isprintable():
        text = _CONTROLS.sub("", _LINE_BREAKS.sub("\n", text))
    return unicodedata.normalize("NFC", text).strip()


def count_words(text: str, tokens: Sequence[str] = ()) -> int:
    """Count the tokens that hold a letter or digit and are neither URL nor smiley.

    A caller who has `text.split()` already may pass it, here and below.
    """
    tokens = tokens or text.split()
    # Of the tokens that are all letters, only "xD" is no word.
    if ("x" in text or "X" in text) and "xd" in text.lower():
        doubtful = tokens
    else:  # Nor is there doubt about letters before one last mark, unless they are "B)" or "www."
        others = filterfalse(str.isalpha, tokens)
        doubtful = [token for token in others if len(token) < 5 or not token[:-1].isalpha()]
    return len(tokens) - len(list(filterfalse(is_word, doubtful)))


@lru_cache(maxsize=1 << 15)
def is_word(token: str) -> bool:
    return not _NOT_A_WORD.fullmatch(token)


def text_hash(text: str, tokens: Sequence[str] = ()) -> int:
    """A signed 64-bit hash that ignores spacing, which differs between layouts."""
    digest = hashlib.blake2b("".join(tokens or text.split()).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
