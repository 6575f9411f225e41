"""Placeholders, and the rules that say where they go."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import regex

EMAIL = "[EMAIL]"
URL = "[URL]"
PHONE = "[PHONE]"
IBAN = "[IBAN]"
FISCAL_CODE = "[FISCAL_CODE]"
ADDRESS = "[ADDRESS]"
USER = "[USER]"
NAME = "[NAME]"
BIRTH_DATE = "[BIRTH_DATE]"
PLACEHOLDERS = (EMAIL, URL, PHONE, IBAN, FISCAL_CODE, ADDRESS, USER, NAME, BIRTH_DATE)
# What stands in for a statement of age or birth: nothing, since any mark would be a clue to age.
REMOVED = ""


class Span(NamedTuple):
    start: int
    end: int
    placeholder: str


@dataclass(frozen=True)
class Rule:
    """`find(text, start, end)` judges the surroundings of one cue.

    It looks a bounded distance beyond the spans that it returns, which keeps masking linear.
    """

    find: Callable[[str, int, int], Iterable[Span]]
    words: str = ""  # cues, in lower case and set off by spaces
    is_cue: Callable[[str], object] | None = None  # asked once of each of `words`, or of any word
    shape: str | None = None  # a cue in a token with a digit, an inner stop, :// or one of @#_=+[


class Pattern:
    """A regular expression that ignores case and may look behind by any length.

    It is compiled when first used, as one sentence needs few of them.
    """

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def at(self) -> Callable[[str, int], regex.Match[str] | None]:
        """Match at a position of a text."""
        import regex

        return regex.compile(self._source, regex.IGNORECASE).match  # type: ignore[no-any-return]
