"""The fields by which documents are grouped, for `--by` and `--balance`."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence

from corpus.errors import CorpusError
from corpus.selection import Document

AGE_BAND = "age"

_LENGTHS = (0, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)  # where each band starts, in words


def _age_band(document: Document) -> str | None:
    """The age class; outside the classes, the decade."""
    if document.age_class or not (age := document.age):
        return document.age_class
    decade = age.low // 10 * 10
    return f"{decade}-{decade + 9}" if age.high < decade + 10 else str(age)


def _length_band(document: Document) -> str:
    start, *above = _LENGTHS[bisect_right(_LENGTHS, document.words) - 1 :]
    return f"{start}-{above[0] - 1}" if above else f"{start}+"


_FIELDS: dict[str, Callable[[Document], str | None]] = {
    AGE_BAND: _age_band,
    "gender": lambda document: document.gender,
    "topic": lambda document: document.topic,
    "length": _length_band,
    "year": lambda document: str(document.year) if document.year else None,
    "lang": lambda document: document.lang,
    "source": lambda document: document.source or None,
}


def values_of(documents: Sequence[Document], field: str) -> list[str | None]:
    """Each document's value of a built-in field or a stored label. Some must have one."""
    values = _read(documents, field)
    if not any(values):
        known = [
            name for name in (*_FIELDS, *label_names(documents)) if any(_read(documents, name))
        ]
        raise CorpusError(f"No document has a field {field!r}. Choose from {', '.join(known)}.")
    return values


def label_names(documents: Iterable[Document]) -> list[str]:
    return sorted({name for document in documents for name in document.labels})


def in_order(values: Iterable[str]) -> list[str]:
    """Those that start with a number by that number, such as ages; then the rest by name."""

    def key(value: str) -> tuple[float, str]:
        return float(number[0]) if (number := re.match(r"\d+", value)) else float("inf"), value

    return sorted(values, key=key)


def _read(documents: Sequence[Document], field: str) -> list[str | None]:
    return list(map(_FIELDS.get(field, lambda document: document.labels.get(field)), documents))
