"""A name that was recognised once is masked wherever the same text repeats it."""

import re

from .rules import NAME, PLACEHOLDERS, USER, Span
from .scanning import combined
from .vocabulary import commonness

_WORD = re.compile(r"\w{3,}")
_MOST_COUNTED = 20


def with_echoes(text: str, spans: list[Span]) -> list[Span]:
    """`spans`, and the other places of the rare words that they mask as names."""
    names = {
        word.lower(): placeholder
        for start, end, placeholder in spans
        if placeholder in (NAME, USER)
        for word in _WORD.findall(text, start, end)
        if not word.isdigit() and not commonness(word.lower()) and f"[{word}]" not in PLACEHOLDERS
    }
    if not names:
        return spans
    if len(names) <= _MOST_COUNTED and max(map(text.lower().count, names)) == 1:
        return spans
    echoes = [
        Span(*word.span(), names[word[0].lower()])
        for word in _WORD.finditer(text)
        if word[0].lower() in names
    ]
    return combined(spans, echoes)
