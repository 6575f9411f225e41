"""Running rules only where their cues stand. Most posts cost a split and a look-up a token."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse

from .rules import Rule, Span
from .visible import as_seen, has_invisible, original_spans

_TOKENS_REMEMBERED = 400_000
_LETTERS = re.compile(r"[^\W\d_]+")
_WITH_DIGITS = re.compile(r"(?<![^\W_])[^\W\d_]*+\d[^\W_]*")
_MAY_HAVE_SHAPE = re.compile(r"[\d@_=+\[]|://|\w\.\w")
_PUNCTUATION = ".,;:!?"
# A name may come after a "sì", or before a smiley or two.
_FIRST_TOKENS = 2
_LAST_TOKENS = 3

# A rule's number, and where its cue starts and ends in the token.
_Cue = tuple[int, int, int]
# A rule's number, and its test of a word if it has one.
_Test = tuple[int, Callable[[str], object] | None]


class _Cues(dict[str, Sequence[_Cue]]):
    """The cues in each token, which is examined when first asked for.

    Tokens with none are kept apart in `plain`, since a set is the quicker to look in.
    """

    def __init__(self, rules: dict[int, Rule]) -> None:
        self.plain: set[str] = set()
        self._tests: list[_Test] = [
            (n, rule.is_cue) for n, rule in rules.items() if rule.is_cue and not rule.words
        ]
        self._by_word: dict[str, list[_Test]] = defaultdict(self._tests.copy)
        for number, rule in rules.items():
            for word in rule.words.split():
                self._by_word[word].append((number, rule.is_cue))
        self._shapes = [(n, re.compile(rule.shape)) for n, rule in rules.items() if rule.shape]

    def __missing__(self, token: str) -> Sequence[_Cue]:
        if len(self) + len(self.plain) >= _TOKENS_REMEMBERED:
            self.clear()
            self.plain.clear()
        word = token.rstrip(_PUNCTUATION)
        if not word.isalpha():
            cues = self._in_mixed(token)
        elif self._tests or word.lower() in self._by_word:
            cues = self._in_word(word, 0)
        else:
            cues = []
        if cues:
            self[token] = cues
        else:
            self.plain.add(token)
        return cues

    def among(self, tokens: list[str]) -> list[str]:
        """The tokens that hold a cue, in order."""
        return list(filter(self.__getitem__, filterfalse(self.plain.__contains__, tokens)))

    def _in_word(self, word: str, start: int) -> list[_Cue]:
        cues = []
        for number, is_cue in self._by_word.get(word.lower(), self._tests):
            if not is_cue or is_cue(word):
                cues.append((number, start, start + len(word)))
        return cues

    def _in_mixed(self, token: str) -> list[_Cue]:
        if not token.isascii() and has_invisible(token):
            return [(0, 0, 0)]  # never followed: the text is read again as it is seen
        cues = []
        for found in _LETTERS.finditer(token):
            cues += self._in_word(found[0], found.start())
        if not _MAY_HAVE_SHAPE.search(token):
            return sorted(cues)
        for found in _WITH_DIGITS.finditer(token):
            cues += self._in_word(found[0], found.start())
        for number, shape in self._shapes:
            if shape.search(token):
                cues += [(number, *found.span()) for found in shape.finditer(token)]
        return sorted(cues)


class Scanner:
    """Finds the spans of some rules. Of two that start at one place, the earlier rule's wins."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._finders = [rule.find for rule in rules]
        self._cues = _Cues({n: rule for n, rule in enumerate(rules) if not rule.at_edges})
        self._edge_cues = _Cues({n: rule for n, rule in enumerate(rules) if rule.at_edges})

    def spans(self, text: str) -> list[Span]:
        """The spans in order, none overlapping."""
        inside, edges = self._cued_tokens(text)
        if not inside and not edges:
            return []
        seen = as_seen(text)
        if seen is text:
            return self._spans(text, inside, edges)
        if any(map(has_invisible, inside)):
            inside, edges = self._cued_tokens(seen)
        return original_spans(text, self._spans(seen, inside, edges))

    def _cued_tokens(self, text: str) -> tuple[list[str], list[str]]:
        tokens = text.split()
        edges = tokens[:_FIRST_TOKENS]
        edges += filterfalse(str.islower, tokens[-_LAST_TOKENS:])
        return self._cues.among(tokens), self._edge_cues.among(edges)

    def _spans(self, text: str, inside: list[str], edges: list[str]) -> list[Span]:
        found: list[tuple[int, int, Span]] = []
        reached = [0] * len(self._finders)
        at = 0
        for token in inside:
            at = _next_token(text, token, at)
            for number, start, end in self._cues[token]:
                if at + start >= reached[number]:
                    for span in self._finders[number](text, at + start, at + end):
                        found.append((span.start, number, span))
                        reached[number] = span.end
            at += len(token)
        first_tokens = text.split(None, _FIRST_TOKENS)[:_FIRST_TOKENS] if edges else []
        for token in edges:
            at = _next_token(text, token, 0) if token in first_tokens else text.rfind(token)
            for number, start, end in self._edge_cues[token]:
                spans = self._finders[number](text, at + start, at + end)
                found += [(span.start, number, span) for span in spans]
        return merged(span for *_, span in sorted(found)) if found else []


def _next_token(text: str, token: str, at: int) -> int:
    """Where `token` next stands between white space."""
    while True:
        at = text.index(token, at)
        if text[at and at - 1 : at + len(token) + 1].strip() == token:
            return at
        at += len(token)


def merged(spans: Iterable[Span]) -> list[Span]:
    """Spans in order of their starts, with each that overlaps an earlier one joined to it."""
    apart: list[Span] = []
    for span in spans:
        if not apart or span.start >= apart[-1].end:
            apart.append(span)
        elif span.end > apart[-1].end:
            apart[-1] = apart[-1]._replace(end=span.end)
    return apart
