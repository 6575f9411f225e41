"""Text as a reader sees it. Rules read that; the masks go into the text as it was written."""

import re
import unicodedata
from bisect import bisect_left, bisect_right

from .rules import Span

# Soft hyphens, zero-width and direction marks, variation selectors and tags.
_INVISIBLE = (
    "\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0000-\U000e007f"
)
_ACCENTS = "\u0300-\u034e"  # written apart from their letter, as macOS does
_SPACES = "\t\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
# Full-width forms, and hyphens that only a typesetter tells from "-".
_LOOKALIKES = "\uff01-\uff5e\u2010-\u2012\u2212"

_has_unusual = re.compile(f"[{_INVISIBLE}{_LOOKALIKES}{_SPACES}{_ACCENTS}]").search
_RUN_OF_SPACES = re.compile("(?P<space>   *)")
_UNUSUAL = re.compile(
    f"(?P<space>(?:[{_SPACES}]| (?=[ {_SPACES}{_INVISIBLE}]))[ {_SPACES}{_INVISIBLE}]*)"
    f"|(?P<invisible>[{_INVISIBLE}]+)|(?P<accented>\\w[{_ACCENTS}]+)|[{_LOOKALIKES}]"
)


def as_seen(text: str) -> str:
    """`text` with single plain spaces, whole letters and nothing invisible; itself if it is so."""
    if not _is_plain(text):
        return _UNUSUAL.sub(_as_seen, text)
    return _RUN_OF_SPACES.sub(" ", text) if "  " in text else text


def _is_plain(text: str) -> bool:
    try:
        text.encode("latin-1")  # many times quicker than the search
    except UnicodeEncodeError:
        return not _has_unusual(text)
    return "\t" not in text and "\xa0" not in text and "\xad" not in text


def _as_seen(found: re.Match[str]) -> str:
    if found.lastgroup == "accented":
        return unicodedata.normalize("NFC", found[0])[0]
    if found.lastgroup:
        return " " if found.lastgroup == "space" else ""
    plain = unicodedata.normalize("NFKC", found[0])
    return plain if plain.isascii() else "-"


def original_spans(text: str, spans: list[Span]) -> list[Span]:
    """Move spans of `as_seen(text)` to their places in `text`."""
    places, shifts = [], [0]
    for found in (_RUN_OF_SPACES if _is_plain(text) else _UNUSUAL).finditer(text):
        shifts.append(shifts[-1] + len(found[0]) - len(_as_seen(found)))
        # An accent lies inside a span that ends with its letter; anything else lies outside.
        places.append(found.end() - shifts[-1] - (0.5 if found.lastgroup == "accented" else 0))
    return [
        Span(
            start + shifts[bisect_right(places, start)],
            end + shifts[bisect_left(places, end)],
            placeholder,
        )
        for start, end, placeholder in spans
    ]
