"""Finding members' nicknames in text from their keyed hashes alone.

A nickname that is also an ordinary word, such as Luna, is masked only where it is used as a name.
Misspelled nicknames are missed.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .first_names import is_first_name, names_nobody
from .rules import USER, Rule, Span
from .vocabulary import EVERYDAY, GRAMMATICAL, ORDINARY, commonness, is_attested, language_at

if TYPE_CHECKING:
    from ..database import Database

# People drop a nickname's decoration when they write it: `~Lord_Drake~` is "lord drake".
NICKNAME_WORD = re.compile(r"[^\W_]+")
# Sets the hash of a shortened form apart from that of a whole nickname, which is believed sooner.
SHORTENED = "shortened\0"

_PLACEHOLDER = re.compile(r"\[[A-Z_]+\]|#[A-Z]+#|@USER\b")
_DIGITS = re.compile(r"\d{0,4}")
_MAX_GAP = 3
_CONTEXT = 30
_LONGEST_NICKNAME = 100
_SENTENCE_START = re.compile(r"""(?:^|[.!?\n:"«“(])\W*$""")
_GREETING = "ciao|salve|grazie|buongiorno|buonasera|benvenut[oa]|hello|hi|thanks|hola|gracias"
_CITING = "quoto|quotare|grazie a|ha ragione|concordo con"
_AFTER_ARTICLE = re.compile(r"\b(?:un[oa]?|il|l[oae]|i|gli|[dn]ell?[aeo]?|mi[oa]) $", re.IGNORECASE)
_AFTER_GREETING = re.compile(rf"\b(?:{_GREETING}|{_CITING})[ ,]+$", re.IGNORECASE)
_ADDRESSED = re.compile(r" *(?:[,:\n]|$|(?:[mtc]i |non )?(?:ha|hai|sei|dice)\b)")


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
            words = NICKNAME_WORD.findall(text[slice(*place)].lower())
            if self._digest(" ".join(words)) in self._digests:
                judge = _is_name
            elif self._digest(SHORTENED + " ".join(words)) in self._digests:
                judge = _is_shortened_name
            else:
                continue
            language = language_at(text, start)
            if judge(text, *place, [commonness(word, language) for word in words]):
                digits = _DIGITS.match(text, place[1])
                yield Span(place[0], digits.end() if digits else place[1], USER)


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


def _is_name(text: str, start: int, end: int, common: list[float]) -> bool:
    """`common` is how common each of the span's words is."""
    span, before, rarest = text[start:end], text[max(0, start - _CONTEXT) : start], min(common)
    if rarest < ORDINARY or "_" in span or any(map(str.isdigit, span)):
        return True
    # Two such words seldom meet by chance.
    if sum(value < EVERYDAY for value in common) > 1:
        return True
    if any(word.istitle() for word in NICKNAME_WORD.findall(span)[1:]):
        return True
    if _AFTER_ARTICLE.search(before):  # "una Ferrari"
        return False
    if rarest < EVERYDAY and _AFTER_GREETING.search(before):
        return True
    if not span[0].isupper() or span.isupper():
        return False
    if _SENTENCE_START.search(before):
        return rarest < EVERYDAY and bool(_ADDRESSED.match(text, end))
    return rarest < GRAMMATICAL


def _is_shortened_name(text: str, start: int, end: int, common: list[float]) -> bool:
    """A member called Naruto94 or OnePiece must not take every Naruto and One Piece away."""
    span = text[start:end]
    before = text[max(0, start - _CONTEXT) : start]
    if len(common) > 1:
        words = filter(str.isalpha, NICKNAME_WORD.findall(span.lower()))
        is_unusual = any(is_first_name(word) or not commonness(word) for word in words)
        return is_unusual or bool(_AFTER_GREETING.search(before) and min(common) < EVERYDAY)
    if not span.isalpha() or not is_attested(span.lower(), language_at(text, start)):
        return True
    if _AFTER_ARTICLE.search(before) or common[0] >= EVERYDAY:
        return False
    if _AFTER_GREETING.search(before):
        return not names_nobody(span.lower())
    return span.istitle() and common[0] < ORDINARY
