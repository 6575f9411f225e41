"""Running rules only where their cues stand. Most posts cost a split and a look-up a token."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from .rules import Rule, Span
from .visible import as_seen, has_invisible, original_spans

_TOKENS_REMEMBERED = 400_000
_WORD = re.compile(r"[^\W\d_]+")
_PUNCTUATION = ".,;:!?"

# A rule's number, and where its cue starts and ends in the token.
_Cue = tuple[int, int, int]


class Scanner:
    """Finds the spans of some rules. Of two rules that claim one place, the earlier wins."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._finders = [rule.find for rule in rules]
        self._word_tests = [(n, rule.is_cue) for n, rule in enumerate(rules) if rule.is_cue]
        self._shapes = [(n, re.compile(rule.cue)) for n, rule in enumerate(rules) if rule.cue]
        self._plain: set[str] = set()
        self._cues: dict[str, list[_Cue]] = {}

    def spans(self, text: str) -> list[Span]:
        """The spans in order, none overlapping."""
        tokens = self._cued_tokens(text)
        if not tokens:
            return []
        seen = as_seen(text)
        if seen is text:
            return self._spans(text, tokens)
        return original_spans(text, self._spans(seen, self._cued_tokens(seen)))

    def _cued_tokens(self, text: str) -> list[str]:
        if len(self._plain) + len(self._cues) > _TOKENS_REMEMBERED:
            self._plain, self._cues = set(), {}
        return [
            token
            for token in filterfalse(self._plain.__contains__, text.split())
            if token in self._cues or self._examine(token)
        ]

    def _examine(self, token: str) -> bool:
        word = token.rstrip(_PUNCTUATION)
        if word.isalpha():
            cues = [(n, 0, len(word)) for n, is_cue in self._word_tests if is_cue(word)]
        else:
            cues = [(n, *cue.span()) for n, shape in self._shapes for cue in shape.finditer(token)]
            for found in _WORD.finditer(token):
                cues += [(n, *found.span()) for n, is_cue in self._word_tests if is_cue(found[0])]
            if has_invisible(token):
                self._cues[token] = cues
                return True
        if cues:
            self._cues[token] = cues
        else:
            self._plain.add(token)
        return bool(cues)

    def _spans(self, text: str, tokens: list[str]) -> list[Span]:
        found: list[tuple[int, int, Span]] = []
        reached: dict[int, int] = {}
        at = 0
        for token in tokens:
            at = _next_token(text, token, at)
            for number, start, end in self._cues[token]:
                if at + start >= reached.get(number, 0):
                    for span in self._finders[number](text, at + start, at + end):
                        found.append((span.start, number, span))
                        reached[number] = span.end
            at += len(token)
        return _merged([span for *_, span in sorted(found)]) if found else []


def _next_token(text: str, token: str, at: int) -> int:
    """Where `token` next stands between white space."""
    while True:
        at = text.index(token, at)
        end = at + len(token)
        if (not at or text[at - 1].isspace()) and not text[end : end + 1].strip():
            return at
        at = end


def _merged(spans: list[Span]) -> list[Span]:
    merged = spans[:1]
    for span in spans[1:]:
        if span.start >= merged[-1].end:
            merged.append(span)
        elif span.end > merged[-1].end:
            merged[-1] = merged[-1]._replace(end=span.end)
    return merged
