"""Finding members' nicknames in text from their keyed hashes alone.

A nickname that is also an ordinary word, such as Luna, is masked only where it is used as a name.
Misspelled and shortened nicknames are missed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select

from ..database import Database
from ..database.schema import nicknames
from .patterns import USER
from .remembering import NICKNAME_WORD
from .vocabulary import EVERYDAY, GRAMMATICAL, ORDINARY, commonness, likeliest_language

_PLACEHOLDER = re.compile(r"\[[A-Z_]+\]|#[A-Z]+#|@USER\b")
_MAX_GAP = 3
_CONTEXT = 30
_SENTENCE_START = re.compile(r"""(?:^|[.!?\n:"«“(])\W*$""")
_GREETING = "ciao|salve|grazie|buongiorno|buonasera|benvenut[oa]|hello|hi|thanks|hola|gracias"
_CITING = "quoto|quotare|grazie a|ha ragione|concordo con"
_AFTER_ARTICLE = re.compile(r"\b(?:un[oa]?|il|l[oae]|i|gli|[dn]ell?[aeo]?|mi[oa]) $", re.IGNORECASE)
_AFTER_GREETING = re.compile(rf"\b(?:{_GREETING}|{_CITING})[ ,]+$", re.IGNORECASE)
_ADDRESSED = re.compile(r" *(?:[,:\n]|$|(?:[mtc]i |non )?(?:ha|hai|sei|dice)\b)")


class NicknameMask:
    def __init__(self, db: Database) -> None:
        self._digest = db.key.digest
        self._digests = set()
        self._shapes: dict[int, tuple[tuple[int, int], ...]] = defaultdict(tuple)
        with db.read() as connection:
            for row in connection.execute(select(nicknames)):
                self._digests.add(row.digest)
                if (shape := (row.anchor_index, row.length)) not in self._shapes[row.anchor_digest]:
                    self._shapes[row.anchor_digest] += (shape,)

    def may_be_in(self, token: str) -> bool:
        """Whether a lower-case token holds the longest word of some nickname."""
        return bool(self._shapes) and any(
            self._digest(word) in self._shapes for word in NICKNAME_WORD.findall(token)
        )

    def apply(self, text: str) -> str:
        pieces, done = [], 0
        for start, end in sorted(self._spans(text)):
            if start >= done:
                pieces += [text[done:start], USER]
            done = max(done, end)
        return "".join(pieces) + text[done:]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        visible = _PLACEHOLDER.sub(lambda found: "\n" * len(found[0]), text)
        found = list(NICKNAME_WORD.finditer(visible))
        words = [word[0].lower() for word in found]
        language = None
        for at, digest in enumerate(map(self._digest, words)):
            for index, length in self._shapes.get(digest, ()):
                first, last = at - index, at - index + length
                if first < 0 or last > len(words):
                    continue
                if self._digest(" ".join(words[first:last])) not in self._digests:
                    continue
                start, end = found[first].start(), found[last - 1].end()
                language = language or likeliest_language(words)
                common = [commonness(word, [language]) for word in words[first:last]]
                if _is_one_phrase(visible[start:end]) and _is_name(text, start, end, common):
                    yield start, end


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
