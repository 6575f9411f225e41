"""Rankings and lists of who is coming: among plain nicknames, made-up words are nicknames too."""

import re

from .coinages import is_unheard_of
from .cued_names import is_name
from .leads import Odds
from .rules import USER, Span
from .scanning import merged

_WORD = re.compile(r"(?<![\w'’])(?P<stem>[^\W\d_]{4,25})\d{0,4}(?![\w'’])")
_FEWEST_NICKNAMES = 3


def with_rosters(text: str, spans: list[Span]) -> list[Span]:
    """`spans`, and the unknown words of a text in which several nicknames end in a number."""
    if len(spans) < _FEWEST_NICKNAMES:
        return spans
    nicknames = {text[start:end] for start, end, placeholder in spans if placeholder == USER}
    if sum(name[-1].isdigit() and name[0].isalpha() for name in nicknames) < _FEWEST_NICKNAMES:
        return spans
    others = [
        Span(*word.span(), USER)
        for word in _WORD.finditer(text)
        if is_unheard_of(text, *word.span("stem")) and is_name(text, *word.span(), Odds.STRONG)
    ]
    return merged(sorted(spans + others, key=lambda span: span.start))
