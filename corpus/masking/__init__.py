"""Masking: every text passes through here on its way out of the database."""

import re
from itertools import filterfalse

from ..database import Database
from .contacts import CONTACTS
from .introductions import BIRTH_DATES, STATED_AGES
from .names import NAMES
from .nicknames import NicknameMask
from .patterns import PLACEHOLDERS

__all__ = ["PLACEHOLDERS", "Masker"]

_TOKENS_REMEMBERED = 300_000


class Masker:
    """Replaces personal details with placeholders. With `db`, its members' nicknames too.

    >>> Masker().mask("Mi chiamo Ada, ho 25 anni: ada@example.org")
    'Mi chiamo [NAME], ho [AGE] anni: [EMAIL]'
    """

    def __init__(self, db: Database | None = None, *, keep_stated_ages: bool = False) -> None:
        self._patterns = (
            *BIRTH_DATES,
            *CONTACTS,
            *NAMES,
            *(() if keep_stated_ages else STATED_AGES),
        )
        self._any_cue = re.compile("|".join(pattern.cue.pattern for pattern in self._patterns))
        self._nicknames = NicknameMask(db) if db else None
        self._plain_tokens: set[str] = set()
        self._cues: dict[str, int] = {}

    def mask(self, text: str) -> str:
        cues = self._cues_in(text)
        if not cues:
            return text
        for index, pattern in enumerate(self._patterns, 1):
            if cues >> index & 1:
                text = pattern.apply(text)
        return self._nicknames.apply(text) if self._nicknames and cues & 1 else text

    def _cues_in(self, text: str) -> int:
        """A bit for nicknames, then one for each pattern worth trying.

        Each distinct token is examined once, so most posts cost a split and a set difference.
        """
        if len(self._plain_tokens) + len(self._cues) > _TOKENS_REMEMBERED:
            self._plain_tokens, self._cues = set(), {}
        cues = 0
        for token in filterfalse(self._plain_tokens.__contains__, text.split()):
            cues |= self._cues.get(token) or self._examine(token)
        return cues

    def _examine(self, token: str) -> int:
        lower = token.lower()
        cues = int(bool(self._nicknames and self._nicknames.may_be_in(lower)))
        if self._any_cue.search(lower):
            cues |= sum(1 << i for i, p in enumerate(self._patterns, 1) if p.cue.search(lower))
        if cues:
            self._cues[token] = cues
        else:
            self._plain_tokens.add(token)
        return cues
