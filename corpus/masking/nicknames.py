"""Finding members' nicknames in text from their keyed hashes alone.

A nickname that is also an ordinary word, such as Luna, is masked only where it is used as a name.
Misspelled nicknames are missed.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .clues import clues_before, leads
from .first_names import is_first_name
from .names import GREETING, name_at, surroundings
from .rules import USER, Rule, Span
from .vocabulary import EVERYDAY, ORDINARY, commonness, is_attested, language_at
from .words import nickname_points

if TYPE_CHECKING:
    from ..database import Database

# People drop a nickname's decoration when they write it: `~Lord_Drake~` is "lord drake".
NICKNAME_WORD = re.compile(r"[^\W_]+")
# These set the hashes of a nickname's forms apart, since a whole one is believed soonest.
WHOLE, SHORTENED, CLIPPED = "", "shortened\0", "clipped\0"

_PLACEHOLDER = re.compile(r"\[[A-Z_]+\]|#[A-Z]+#|@USER\b")
_DIGITS = re.compile(r"\d{0,4}")
_MAX_GAP = 3
_LONGEST_NICKNAME = 100


class Nicknames:
    """The hashes of a database's nicknames, and the rule that looks for them."""

    def __init__(self, db: Database) -> None:
        from sqlalchemy import select

        from ..database.schema import nicknames

        self._digest = db.key.digest
        self._digests = set()
        shapes = defaultdict(set)
        with db.read() as connection:
            for row in connection.execute(select(nicknames)):
                self._digests.add(row.digest)
                shapes[row.anchor_digest].add((row.anchor_index, row.length))
        # For each nickname's longest word: its places in nicknames, and their lengths in words.
        self._shapes = {anchor: tuple(sorted(found)) for anchor, found in shapes.items()}

    def rules(self) -> list[Rule]:
        return [Rule(self._find, is_cue=self._is_anchor)] if self._shapes else []

    def _is_anchor(self, word: str) -> bool:
        return self._digest(word.lower()) in self._shapes

    def _find(self, text: str, start: int, end: int) -> Iterator[Span]:
        if _PLACEHOLDER.match(text, max(0, start - 1)):
            return
        anchor = text[start:end].lower()
        for index, length in self._shapes[self._digest(anchor)]:
            place = _widened(text, start, end, index, length - index - 1)
            if not place:
                continue
            form = self._form_of(text[slice(*place)])
            if form is not None and _is_used_as_name(text, *place, form):
                digits = _DIGITS.match(text, place[1])
                yield Span(place[0], digits.end() if digits else place[1], USER)

    def _form_of(self, span: str) -> str | None:
        words = " ".join(NICKNAME_WORD.findall(span.lower()))
        forms = (WHOLE, SHORTENED, CLIPPED)
        return next((form for form in forms if self._digest(form + words) in self._digests), None)


def _widened(text: str, start: int, end: int, before: int, after: int) -> tuple[int, int] | None:
    """A word's place with so many words on each side, if they make one phrase."""
    if before:
        found = list(NICKNAME_WORD.finditer(text, max(0, start - _LONGEST_NICKNAME), start))
        if len(found) < before:
            return None
        start = found[-before].start()
    for _ in range(after):
        if not (following := NICKNAME_WORD.search(text, end, end + _LONGEST_NICKNAME)):
            return None
        end = following.end()
    return (start, end) if _is_one_phrase(text[start:end]) else None


def _is_one_phrase(span: str) -> bool:
    return all(len(gap) <= _MAX_GAP and "\n" not in gap for gap in NICKNAME_WORD.split(span))


def _is_used_as_name(text: str, start: int, end: int, form: str) -> bool:
    """A member called Naruto94 or OnePiece must not take every Naruto and One Piece away."""
    span = text[start:end]
    lower, words = span.lower(), NICKNAME_WORD.findall(span)
    lead, _ = clues_before(text, start)
    if lower in leads():
        return False  # some member is always called Ciao
    if lead > GREETING and is_first_name(lower):
        return False  # "mi chiamo marco" gives a real name
    if form == WHOLE:
        if _is_distinctive(span, words, language_at(text, start)):
            return True
        points = 9
    elif form == SHORTENED:
        if _is_unusual([word.lower() for word in words if not word.isdigit()], lead):
            return True
        points = 4
    else:
        points = 2 * min(len(span) - 3, 4)  # few letters are often the same by chance
    points += min(map(nickname_points, words))
    if points + surroundings(text, start, end, needed=-points)[0] >= 0:
        return True
    return len(words) == 1 and name_at(text, start, end) is not None


def _is_distinctive(span: str, words: list[str], language: str) -> bool:
    """Whether a whole nickname could hardly be anything else."""
    common = [commonness(word.lower(), language) for word in words]
    if min(common) < ORDINARY or len(words) > 2 or "_" in span or any(map(str.isdigit, span)):
        return True
    # Two such words seldom meet by chance.
    return sum(value < EVERYDAY for value in common) > 1 or any(map(str.istitle, words[1:]))


def _is_unusual(words: list[str], lead: int) -> bool:
    """The same for a shortened one, unless what comes before shows a thing: "una Honda Hornet"."""
    if not all(map(is_attested, words)) or (words[1:] and any(map(is_first_name, words))):
        return True
    common = list(map(commonness, words))
    return lead >= 0 and (not all(common) or sum(value < EVERYDAY for value in common) > 1)
