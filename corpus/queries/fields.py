"""The fields by which posts are grouped or chosen."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..ages import AgeRange, age_classes, class_of
from ..errors import CorpusError
from .index import Index
from .index.layout import NO_VALUE, Flags, Numbers

Value = str | int

ORDERED = ("age", "year", "cohort")
_WAYS_TO_FILL = {
    "age": "Import ages, or choose other --age-classes.",
    "topic": "Run `corpus tag-topics` first.",
    "year": "It takes posts with dates.",
    "cohort": "It takes birth dates, or posts with both a date and an age.",
}


@dataclass(frozen=True)
class Field:
    """`codes` holds each cell's place in `groups`, or `NO_VALUE`."""

    name: str
    groups: list[Value]
    codes: Numbers

    @property
    def ordered(self) -> bool:
        return self.name in ORDERED

    def value(self, cell: int) -> Value | None:
        return None if self.codes[cell] == NO_VALUE else self.groups[self.codes[cell]]


class Fields:
    """The fields of an index, with ages cut into `classes`."""

    def __init__(self, index: Index, classes: str | None) -> None:
        self._index, self._classes = index, classes
        self._ages = [AgeRange(*age) for age in index.values["age"]]
        if classes:
            age_classes(classes, self._ages)  # A mistake is refused even where age is not asked.

    def named(self, names: Sequence[str]) -> list[Field]:
        """These fields. One that no post has is refused."""
        fields = [self._named(name) for name in names]
        if len({field.name for field in fields}) < len(fields):
            raise CorpusError(f"{','.join(names)} names a field twice. Name each once.")
        return fields

    def get(self, name: str) -> Field:
        """The field, with the groups that have posts: in their order, or alphabetical."""
        values: list[Any] = self._index.values[name]
        if name == "age":
            classes = age_classes(self._classes, self._ages)
            values = [class_of(age, classes) for age in self._ages]
        groups = sorted(set(values) - {None})
        places = {group: place for place, group in enumerate(groups)}
        recoded = np.array([*(places.get(value, NO_VALUE) for value in values), NO_VALUE])
        return Field(name, [_shown(name, g) for g in groups], recoded[self._index.codes(name)])

    def ages(self) -> Field:
        """Each cell's age class, or its age where no class holds it."""
        try:
            classes = age_classes(self._classes, self._ages)
        except CorpusError:
            classes = ()  # The source's own ranges overlap.
        shown: list[Value] = [str(class_of(age, classes) or age) for age in self._ages]
        return Field("age", shown, self._index.codes("age"))

    def where(self, name: str, wanted: Sequence[Value]) -> Flags:
        """The cells that have any of these values. An age or a year may be a range."""
        name = self._known(name)
        values = self._ages if name == "age" else self._index.values[name]
        chosen = np.zeros(len(values) + 1, bool)
        for one in wanted:
            matches = [_matches(name, value, str(one).strip()) for value in values]
            if not any(matches):
                held = ", ".join(str(_shown(name, value)) for value in sorted(values)) or "none"
                raise CorpusError(f"No post has {name}={one}. The values are: {held}.")
            chosen[:-1] |= matches
        return np.asarray(chosen[self._index.codes(name)])

    def _named(self, name: str) -> Field:
        field = self.get(self._known(name))
        if not field.groups:
            way_out = _WAYS_TO_FILL.get(field.name, "Choose another field.")
            raise CorpusError(f"No post has a value for {field.name}. {way_out}")
        return field

    def _known(self, name: str) -> str:
        if name.strip().lower() not in self._index.values:
            raise CorpusError(f"{name!r} is no field. Choose from {', '.join(self._index.values)}.")
        return name.strip().lower()


def listed(names: str | Sequence[str]) -> list[str]:
    """Names given one by one, or joined by commas."""
    joined = names if isinstance(names, str) else ",".join(names)
    return [name.strip() for name in joined.split(",") if name.strip()]


def crossed(fields: Sequence[Field], cells: int) -> Numbers:
    """A number for each cell, the same where all these fields agree, and ascending as they do."""
    numbers = np.zeros(cells, np.int64)
    for field in fields:
        combined = numbers * (int(field.codes.max()) + 2) + field.codes + 1
        numbers = np.unique(combined, return_inverse=True)[1]
    return numbers


def count_authors(index: Index, groups: Numbers, cells: Numbers, size: int) -> Numbers:
    """For each of `size` groups, how many authors have any of these cells in it."""
    pairs = np.unique(index.cells["author"][cells].astype(np.int64) * size + groups[cells])
    return np.bincount(pairs % size, minlength=size)


def with_fields(values: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """One row of both. A label that has the name of one of our columns becomes `label_NAME`."""
    return {f"label_{k}" if k in own else k: value for k, value in values.items()} | dict(own)


def left_out_notes(index: Index, field: Field) -> list[str]:
    lacking = int(index.cells["posts"][field.codes == NO_VALUE].sum())
    what = "an age in a class (--age-classes)" if field.name == "age" else f"a {field.name}"
    total = index.cells["posts"].sum()
    return [f"Left out: {lacking:,} of {total:,} posts without {what}."] if lacking else []


def _shown(name: str, value: Any) -> Value:
    if name == "year":
        return int(value)
    return f"{value}s" if name == "cohort" else str(value)


def _matches(name: str, value: Any, wanted: str) -> bool:
    if name == "age":
        try:
            return class_of(value, [AgeRange.parse(wanted)]) is not None
        except ValueError as error:
            raise CorpusError(f"--where: {error}.") from None
    if name == "year" and (years := re.fullmatch(r"(\d{4})\s*[-–]\s*(\d{4})", wanted)):
        return bool(int(years[1]) <= value <= int(years[2]))
    return wanted.casefold() in (str(value).casefold(), str(_shown(name, value)).casefold())
