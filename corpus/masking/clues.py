"""What the words before and after a word say of its being a name. The phrases are in clues.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from .memo import remembered
from .rules import PLACEHOLDERS
from .vocabulary import commonness, unstretched

START, END, STOP = "^", "$", "."
# A clue as good as this also counts from behind the words that may come between.
TELLING = 4
_STRONG = 10

# Any word that is in no phrase, without and with a capital.
_WORD, _CAPITALISED = "_", "Word"
_TOKEN = re.compile(r"\w+|\[[A-Z_]+\]|[^\w '’]+")
_LETTERS = re.compile(r"\b[^\W\d_]+")
_INITIAL = re.compile(r"[A-RT-Z]\.")  # "S." is a saint
_LAUGHTER = re.compile(r"[ah]{4,}|[eh]{4,}")
_QUOTATION_MARKS = ("“", "”", "«", "»")
_WINDOW = 48

# From a token to the tree of those that may come next. Where a phrase ends, "" gives its points.
_Tree = dict[str, Any]


class _Side:
    """The phrases of one side. They are read away from the name, so backwards before it."""

    def __init__(self, name: str, step: int) -> None:
        self._step = step
        self.phrases = dict(_phrases(_tables()[name]["phrases"]))
        self.between = dict(_phrases(_tables()[name]["between"]))
        self._phrase_tree, self._between_tree = map(self._tree, (self.phrases, self.between))
        self._known = set().union(*self.phrases, *self.between)
        self._tokens_of = remembered(self._tokenise)

    def read(self, pieces: Iterable[str], edge: str) -> tuple[int, list[str]]:
        """The points and tokens of some pieces of text between spaces. `edge` lies beyond them."""
        tokens: list[str] = []
        for piece in pieces:
            tokens += self._tokens_of(piece)
            if _WORD in tokens or _CAPITALISED in tokens:
                break  # no phrase goes beyond such a word
        else:
            if edge == START and tokens and not tokens[-1].isalnum():  # "...Ciao"
                tokens.pop()
            tokens.append(edge)
        return self._points(tokens), tokens

    def _points(self, tokens: list[str]) -> int:
        best, _ = _longest(self._phrase_tree, tokens)
        toll = 0
        while tokens[0] in self._between_tree:
            price, length = _longest(self._between_tree, tokens)
            if not length:
                break
            tokens, toll = tokens[length:], toll + price
            points, _ = _longest(self._phrase_tree, tokens)
            if points >= TELLING and points + toll > max(best, 0):
                best = points + toll
        return best

    def _tokenise(self, piece: str) -> tuple[str, ...]:
        if piece.isalpha():
            return (self._token(piece),)
        if _INITIAL.fullmatch(piece):
            return ()
        return tuple(map(self._token, _TOKEN.findall(piece)[:: self._step]))

    def _token(self, written: str) -> str:
        """A word or a run of marks, as the phrases spell it."""
        lower = written.lower()
        if lower in self._known and lower not in (START, END):
            return lower
        if lower[0].isdigit():
            return "0"
        if lower in _QUOTATION_MARKS:
            return '"'
        if written in PLACEHOLDERS:
            return _CAPITALISED
        if not lower[-1].isalnum():
            return _WORD if lower in "/&=" else STOP if lower.strip(",") else ","
        lower = "ahah" if _LAUGHTER.fullmatch(lower) else unstretched(lower)
        if lower in self._known:
            return lower
        return _CAPITALISED if written[0].isupper() else _WORD

    def _tree(self, phrases: dict[tuple[str, ...], int]) -> _Tree:
        root: _Tree = {}
        for phrase, points in phrases.items():
            node = root
            for token in phrase[:: self._step]:
                node = node.setdefault(token, {})
            node[""] = points
        return root


def clues_before(text: str, start: int) -> tuple[int, str]:
    """The points that the words before a place give, and the last token there."""
    if start > _WINDOW:
        points, tokens = _before().read(text[start - _WINDOW : start].split(" ")[::-1], _WORD)
    else:
        points, tokens = _before().read(text[:start].split(" ")[::-1], START)
    return points, tokens[0]


def clues_after(text: str, end: int) -> tuple[int, str]:
    """The same for the words after a place. A last full stop counts as the end."""
    edge = END if end + _WINDOW >= len(text) else _WORD
    points, tokens = _after().read(text[end : end + _WINDOW].split(" "), edge)
    return points, END if tokens == [STOP, END] else tokens[0]


@cache
def leads() -> set[str]:
    """The rarest word of each phrase after which even an unlikely word may be a name."""
    words = {min(filter(str.isalpha, phrase), key=commonness) for phrase in _strong_phrases()}
    return {word + word[-1] * drawn_out for word in words for drawn_out in range(5)}  # "ciaooo"


def is_in_lead(word: str) -> bool:
    """Whether a lower-case word is a greeting or the like, or goes with one: "grazie mille"."""
    return word in leads() or word in _within_leads()


def word_after_lead(text: str, end: int) -> re.Match[str] | None:
    """The word that such a phrase leads to, if one of its words ends at `end`."""
    passed = _within_leads()
    for found in _LETTERS.finditer(text, end, end + _WINDOW):
        if found[0].lower() not in passed:
            return _TOKEN.match(text, found.start())
    return None


def _strong_phrases() -> list[tuple[str, ...]]:
    return [phrase for phrase, points in _before().phrases.items() if points >= _STRONG]


@cache
def _within_leads() -> set[str]:
    return set().union(*(phrase[1:] for phrase in _strong_phrases()), *_before().between)


def _longest(tree: _Tree, tokens: list[str]) -> tuple[int, int]:
    """The points and length of the longest phrase that `tokens` begin with."""
    found = 0, 0
    for length, token in enumerate(tokens, 1):
        if token not in tree:
            break
        tree = tree[token]
        if "" in tree:
            found = tree[""], length
    return found


def _phrases(table: dict[str, str]) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each phrase with its points. Of two that are the same, the better comes later."""
    for points in sorted(map(int, table)):
        for line in table[str(points)].splitlines():
            for phrase in product(*(words.split("|") for words in line.split())):
                yield phrase, points


@cache
def _before() -> _Side:
    return _Side("before", -1)


@cache
def _after() -> _Side:
    return _Side("after", 1)


@cache
def _tables() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads(Path(__file__).with_name("clues.toml").read_text(encoding="utf-8"))
