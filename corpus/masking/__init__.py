"""Masking: every text passes through here on its way out of the database."""

import re
from itertools import filterfalse

from ..database import Database
from .ages import STATED_AGE, stated_ages
from .births import birth_rules
from .contacts import CONTACTS
from .names import NAMES
from .nicknames import NicknameMask
from .replacing import replace
from .rules import PLACEHOLDERS
from .scanning import Scanner

__all__ = ["MASKING_VERSION", "PLACEHOLDERS", "Masker", "stated_ages"]

# Raised whenever any text would be masked differently, so that caches can tell.
MASKING_VERSION = 2

_TOKENS_REMEMBERED = 300_000


class Masker:
    """Replaces personal details with placeholders. With `db`, its members' nicknames too.

    >>> Masker().mask("Mi chiamo Ada, ho 25 anni: ada@example.org")
    'Mi chiamo [NAME]: [EMAIL]'
    """

    def __init__(self, db: Database | None = None, *, keep_stated_ages: bool = False) -> None:
        self._patterns = (*CONTACTS, *NAMES)
        self._keep_stated_ages = keep_stated_ages
        self._statements = _statement_scanner(keep_stated_ages)
        self._any_cue = re.compile("|".join(pattern.cue.pattern for pattern in self._patterns))
        self._nicknames = NicknameMask(db) if db else None
        self._plain_tokens: set[str] = set()
        self._cues: dict[str, int] = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_statements": None, "_plain_tokens": set(), "_cues": {}}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._statements = _statement_scanner(self._keep_stated_ages)

    def mask(self, text: str) -> str:
        text = self._mask_details(text)
        spans = self._statements.spans(text)
        return replace(text, spans) if spans else text

    def _mask_details(self, text: str) -> str:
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


def _statement_scanner(keep_stated_ages: bool) -> Scanner:
    births = birth_rules(removing=not keep_stated_ages)
    return Scanner(births if keep_stated_ages else [*births, STATED_AGE])
