"""Placeholders, and the patterns that put them in."""

import re
from collections.abc import Callable
from dataclasses import dataclass

EMAIL = "[EMAIL]"
URL = "[URL]"
PHONE = "[PHONE]"
IBAN = "[IBAN]"
FISCAL_CODE = "[FISCAL_CODE]"
USER = "[USER]"
NAME = "[NAME]"
BIRTH_DATE = "[BIRTH_DATE]"
AGE = "[AGE]"
PLACEHOLDERS = (EMAIL, URL, PHONE, IBAN, FISCAL_CODE, USER, NAME, BIRTH_DATE, AGE)

Replacement = str | Callable[[re.Match[str]], str]


@dataclass(frozen=True)
class Pattern:
    """`shape` is tried only on text with a token in which, lower-cased, `cue` is found."""

    cue: re.Pattern[str]
    shape: re.Pattern[str]
    replacement: Replacement

    def apply(self, text: str) -> str:
        return self.shape.sub(self.replacement, text)


def pattern(cue: str, shape: str, replacement: Replacement) -> Pattern:
    return Pattern(re.compile(cue), re.compile(shape, re.IGNORECASE), replacement)


def phrase(cue: str, lead: str, detail: str, placeholder: str) -> Pattern:
    """A detail that only the words before it give away. Those words stay."""
    return pattern(cue, rf"(?<!\w)({lead})(?:{detail})", rf"\1{placeholder}")
