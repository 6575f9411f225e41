"""Finding members' nicknames in text from their keyed hashes alone. Misspelled ones are missed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from .clues import leads, word_after_lead
from .memo import remembered
from .mentions import Form, is_likely_mention, is_mention
from .rules import USER, Rule, Span

if TYPE_CHECKING:
    from ..database import Database

_PLACEHOLDER = re.compile(r"\[[A-Z_]+\]|#[A-Z]+#|@USER\b")
_DIGITS = re.compile(r"\d{0,4}")
# A word with what parts it from the one before, within one phrase.
_NEXT_WORD = re.compile(r"(?:[^\w\n]|_){1,3}([^\W_]+)")
_LONGEST_NICKNAME = 100
_MARKS = [(form.value, form) for form in Form]

# How many words stand before and after a nickname's longest, in each nickname that has that word.
_Shapes = tuple[tuple[int, int], ...]
_ALONE = (0, 0)


class Nicknames:
    """The hashes of a database's nicknames, and the rules that look for them."""

    def __init__(self, db: Database) -> None:
        from sqlalchemy import select

        from ..database.schema import nicknames

        self._digest = db.key.digest
        self._digests = set()
        shapes = defaultdict(set)
        with db.read() as connection:
            for digest, anchor, index, length in connection.execute(select(nicknames)):
                self._digests.add(digest)
                shapes[anchor].add((index, length - index - 1))
        self._shapes = {anchor: tuple(sorted(found)) for anchor, found in shapes.items()}

    def rules(self) -> list[Rule]:
        return _Finder(self._digest, self._digests, self._shapes).rules() if self._shapes else []


class _Finder:
    """Remembers what it has worked out about each word, so it stays in one process."""

    def __init__(
        self, digest: Callable[[str], int], digests: set[int], shapes: dict[int, _Shapes]
    ) -> None:
        self._digest, self._digests, self._shapes = digest, digests, shapes
        self._form_of = remembered(self._look_up)
        self._shapes_by_cue: dict[str, _Shapes] = {}

    def rules(self) -> list[Rule]:
        """Among many members some match any word, so unlikely ones are reached from a lead."""
        return [
            Rule(self._find, is_cue=self._is_cue),
            Rule(self._find_after_lead, words=" ".join(leads())),
        ]

    def _is_cue(self, word: str) -> bool:
        if not (shapes := self._shapes.get(self._digest(word.lower()))):
            return False
        if shapes[0] == _ALONE:
            form = self._form_of(word.lower())
            if form is None or not is_likely_mention(word, form):
                shapes = shapes[1:]
        self._shapes_by_cue[word] = shapes
        return bool(shapes)

    def _find(self, text: str, start: int, end: int) -> list[Span]:
        spans = []
        for before, after in self._shapes_by_cue[text[start:end]]:
            if phrase := _phrase(text, start, end, before, after):
                spans += self._judge(text, *phrase)
        return spans

    def _find_after_lead(self, text: str, start: int, end: int) -> list[Span]:
        word = word_after_lead(text, end)
        return self._judge(text, *word.span(), word[0].lower()) if word else []

    def _judge(self, text: str, start: int, end: int, words: str) -> list[Span]:
        form = self._form_of(words)
        if form is None or _PLACEHOLDER.search(text, max(0, start - 1), end + 1):
            return []
        if not is_mention(text, start, end, form):
            return []
        digits = _DIGITS.match(text, end)
        return [Span(start, digits.end() if digits else end, USER)]

    def _look_up(self, words: str) -> Form | None:
        for mark, form in _MARKS:
            if self._digest(mark + words) in self._digests:
                return form
        return None


def _phrase(
    text: str, start: int, end: int, before: int, after: int
) -> tuple[int, int, str] | None:
    """A word with so many on each side, if they make one phrase: its place, and its words."""
    words = text[start:end]
    if before:
        backwards, at = text[max(0, start - _LONGEST_NICKNAME) : start][::-1], 0
        for _ in range(before):
            if not (found := _NEXT_WORD.match(backwards, at)):
                return None
            words, at = f"{found[1][::-1]} {words}", found.end()
        start -= at
    for _ in range(after):
        if not (found := _NEXT_WORD.match(text, end, end + _LONGEST_NICKNAME)):
            return None
        words, end = f"{words} {found[1]}", found.end()
    return start, end, words.lower()
