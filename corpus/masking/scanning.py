"""Running rules only where their cues stand. Most posts cost a split and a look-up a token."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse

from .rules import Rule, Span

_TOKENS_REMEMBERED = 400_000
_LETTERS = re.compile(r"[^\W\d_]+")
_WITH_DIGITS = re.compile(r"(?<![^\W_])[^\W\d_]*+(?:\d|_[^\W_])\w*(?<!_)")
_MAY_HAVE_SHAPE = re.compile(r"[\d@#_=+\[]|\((?:a|punto|\.)\)|://|\w\.\w")
_PUNCTUATION = ".,;:!?()\"'"

# A rule's number, and where its cue starts and ends in the token.
_Cue = tuple[int, int, int]
# A rule's number, and its test of a word if it has one.
_Test = tuple[int, Callable[[str], object] | None]


class _Cues(dict[str, Sequence[_Cue]]):
    """The cues in each token, which is examined when first asked for.

    Tokens with none are kept apart in `plain`, since a set is the quicker to look in.
    """

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.plain: set[str] = set()
        self._tests: list[_Test] = [
            (n, rule.is_cue) for n, rule in enumerate(rules) if rule.is_cue and not rule.words
        ]
        self._by_word: dict[str, list[_Test]] = defaultdict(self._tests.copy)
        for number, rule in enumerate(rules):
            for word in rule.words.split():
                self._by_word[word].append((number, rule.is_cue))
        self._shapes = [(n, re.compile(rule.shape)) for n, rule in enumerate(rules) if rule.shape]

    def among(self, tokens: list[str]) -> list[str]:
        """The tokens that hold a cue, in order."""
        if len(self) + len(self.plain) >= _TOKENS_REMEMBERED:
            self.clear()
            self.plain.clear()
        return list(filter(self.__getitem__, filterfalse(self.plain.__contains__, tokens)))

    def __missing__(self, token: str) -> Sequence[_Cue]:
        word = token.rstrip(_PUNCTUATION)
        if not word.isalpha():
            cues = self._in_mixed(token)
        elif word in self.plain:
            cues = []
        else:
            cues = self._in_word(word, 0)
        if cues:
            self[token] = tuple(cues)  # which the garbage collector soon leaves alone
        else:
            self.plain.add(token)
        return cues

    def _in_word(self, word: str, start: int) -> list[_Cue]:
        cues = []
        for number, is_cue in self._by_word.get(word.lower(), self._tests):
            if not is_cue or is_cue(word):
                cues.append((number, start, start + len(word)))
        return cues

    def _in_mixed(self, token: str) -> list[_Cue]:
        cues = []
        for found in _LETTERS.finditer(token):
            if found[0] not in self.plain:
                cues += self._in_word(found[0], found.start())
        if not _MAY_HAVE_SHAPE.search(token):
            return cues
        for found in _WITH_DIGITS.finditer(token):
            cues += self._in_word(found[0], found.start())
        for number, shape in self._shapes:
            if shape.search(token):
                cues += [(number, *found.span()) for found in shape.finditer(token)]
        # "Ada91" comes before "Ada".
        return sorted(cues, key=lambda cue: (cue[0], cue[1], -cue[2]))


class Scanner:
    """Finds the spans of some rules. Of two that start at one place, the earlier rule's wins."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._finders = [rule.find for rule in rules]
        self._cues = _Cues(rules)

    def spans(self, text: str) -> list[Span]:
        """The spans of a text as `visible.as_seen` gives it, in order and none overlapping."""
        # With a space before it, a token is found at the place that it has in `text`.
        spaced = f" {text} ".replace("\n", " ")
        cues, finders = self._cues, self._finders
        if not (tokens := cues.among(spaced.split(" "))):
            return []
        found: list[tuple[int, int, Span]] = []
        reached = [0] * len(finders)
        at = 0
        for token in tokens:
            at = spaced.index(f" {token} ", at)
            for number, start, end in cues[token]:
                if at + start >= reached[number]:
                    for span in finders[number](text, at + start, at + end):
                        found.append((span.start, number, span))
                        reached[number] = span.end
            at += 1
        return _merged(span for *_, span in sorted(found)) if found else []


def combined(spans: list[Span], others: list[Span]) -> list[Span]:
    """The spans of a scan with others, in order and none overlapping."""
    return _merged(sorted(spans + others, key=lambda span: span.start)) if others else spans


def _merged(spans: Iterable[Span]) -> list[Span]:
    """Spans in order of their starts, with each that overlaps an earlier one joined to it."""
    apart: list[Span] = []
    for span in spans:
        if not apart or span.start >= apart[-1].end:
            apart.append(span)
        elif span.end > apart[-1].end:
            apart[-1] = apart[-1]._replace(end=span.end)
    return apart
