"""Masking: every text passes through here on its way out of the database."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from .accounts import ACCOUNT_RULES
from .addresses import ADDRESS_RULES
from .ages import STATED_AGE, stated_ages
from .births import birth_rules
from .echoes import with_echoes
from .links import LINK_RULES
from .lists import with_listed
from .names import name_rules
from .nicknames import Nicknames
from .phones import PHONE_RULES
from .replacing import replace
from .rules import PLACEHOLDERS, REMOVED, Span
from .scanning import Scanner
from .visible import as_seen, original_spans

if TYPE_CHECKING:
    from ..database import Database

__all__ = ["MASKING_VERSION", "PLACEHOLDERS", "Masker", "Span", "stated_ages"]

# Raised whenever any text would be masked differently, so that caches can tell.
MASKING_VERSION = 6


class Masker:
    """Replaces personal details with placeholders, and removes statements of age and birth.

    With `db`, its members' nicknames are masked too. A masker gets faster as it meets words again,
    so keep one for many texts. It can be pickled.

    >>> Masker().mask("Mi chiamo Ada e ho 25 anni. Scrivi a ada@example.org")
    'Mi chiamo [NAME]. Scrivi a [EMAIL]'
    """

    def __init__(self, db: Database | None = None, *, keep_stated_ages: bool = False) -> None:
        self._nicknames = Nicknames(db) if db else None
        self._keep_stated_ages = keep_stated_ages

    def mask(self, text: str) -> str:
        spans = self.spans(text)
        if spans and any(span.placeholder == REMOVED for span in spans):
            # What is left may now open or close the text, and must be masked as if it always had.
            text = replace(text, spans)
            spans = self.spans(text)
        return replace(text, spans) if spans else text

    def spans(self, text: str) -> list[Span]:
        """What `mask` replaces, in order. A statement that it removes has the placeholder ""."""
        seen = as_seen(text)
        if not (spans := self._scanner.spans(seen)):
            return spans
        spans = with_echoes(seen, with_listed(seen, spans))
        return spans if seen is text else original_spans(text, spans)

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(
            [
                *LINK_RULES,
                *ACCOUNT_RULES,
                *birth_rules(removing=not self._keep_stated_ages),
                *([] if self._keep_stated_ages else [STATED_AGE]),
                *PHONE_RULES,
                *ADDRESS_RULES,
                *(self._nicknames.rules() if self._nicknames else []),
                *name_rules(),
            ]
        )

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_scanner"}
