"""The ages that writers give for themselves. By default masking has removed them all."""

import re
from collections.abc import Sequence

import numpy as np

from corpus.ages import AgeRange
from corpus.masking.introductions import STATED_AGES
from corpus.selection import Document

from .batch import Array

_TWO_DIGITS = re.compile(r"\d(?<!\d\d)\d(?!\d)")
_CONTEXT = 45


def stated_classes(documents: Sequence[Document], classes: Sequence[AgeRange]) -> Array:
    """For each document, the share of its stated ages that falls in each class."""
    shares = np.zeros((len(documents), len(classes)))
    for row, document in enumerate(documents):
        if ages := stated_ages(document.text):
            shares[row] = np.mean([[c.low <= age <= c.high for c in classes] for age in ages], 0)
    return shares


def stated_ages(text: str) -> list[int]:
    """The numbers that masking takes for the writer's age. Ages in words are missed."""
    return [int(number[0]) for number in _TWO_DIGITS.finditer(text) if _is_age(text, number)]


def _is_age(text: str, number: re.Match[str]) -> bool:
    start, end = max(number.start() - _CONTEXT, 0), number.end() + _CONTEXT
    return any(
        found.end() == number.end()
        for pattern in STATED_AGES
        if pattern.cue.search(text[start:end].lower())
        for found in pattern.shape.finditer(text, start, end)
    )
