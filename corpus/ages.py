"""Ages, ranges of ages, and the classes that experiments cut them into."""

import re
from collections.abc import Collection
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from .errors import CorpusError

OLDEST = 120
PLAUSIBLE_AGES = range(6, 101)

_RANGE = re.compile(r"(\d{1,3})(?:[.,]0+)?\s*(?:[-–]\s*(\d{1,3})|(\+|-xx|-))?", re.IGNORECASE)


class AgeRange(NamedTuple):
    """Years of age, both ends included. An exact age has equal ends."""

    low: int
    high: int

    def __str__(self) -> str:
        if self.low == self.high:
            return str(self.low)
        return f"{self.low}+" if self.high == OLDEST else f"{self.low}-{self.high}"

    @classmethod
    def parse(cls, text: str) -> "AgeRange":
        """Read `34`, `34.0`, `30-39`, `65+` or PAN's `65-xx`."""
        if match := _RANGE.fullmatch(text.strip()):
            low = int(match[1])
            high = OLDEST if match[3] else int(match[2] or low)
            if low <= high <= OLDEST:
                return cls(low, high)
        raise ValueError(f"{text!r} is not an age; write it like 34, 30-39 or 65+")


FIVE_CLASSES = tuple(AgeRange(low, low + 9) for low in range(20, 70, 10))


def age_on(day: date, birth_date: date) -> int:
    """Completed years. A person born on 29 February turns on 1 March in other years."""
    return day.year - birth_date.year - ((day.month, day.day) < (birth_date.month, birth_date.day))


def is_plausible(birth_date: date, today: date) -> bool:
    """Whether a member could have been born then: forms default to 1900, or to this year."""
    return age_on(today, birth_date) in PLAUSIBLE_AGES


def age_classes(name: str | None, ages: Collection[AgeRange]) -> tuple[AgeRange, ...]:
    """The classes called `name`, youngest first, for a corpus that holds `ages`.

    `name` is `5-class` (also the default), `2-class`, or ranges such as `18-29,30-49`.
    A corpus that gives only ranges uses its own.
    """
    widths = [age.high - age.low for age in ages]
    # A year of birth gives ranges of two years, which are no classes.
    only_ranges = all(widths) and max(widths, default=0) > 1
    if name in (None, "5-class"):
        return _disjoint(ages) if only_ranges else FIVE_CLASSES
    if name == "2-class":
        return AgeRange(0, 29), AgeRange(50, OLDEST if only_ranges else 69)
    try:
        return _disjoint([AgeRange.parse(part) for part in str(name).split(",")])
    except ValueError as error:
        raise CorpusError(
            f"--age-classes: {error}. Use 5-class, 2-class or ranges such as 18-29,30-49."
        ) from None


def class_of(age: AgeRange | None, classes: Collection[AgeRange]) -> AgeRange | None:
    """The class that holds all of `age`. A range that straddles two classes has none."""
    return next((c for c in classes if age and c.low <= age.low and age.high <= c.high), None)


def _disjoint(ranges: Collection[AgeRange]) -> tuple[AgeRange, ...]:
    ordered = tuple(sorted(set(ranges)))
    for younger, older in pairwise(ordered):
        if older.low <= younger.high:
            raise CorpusError(
                f"The age ranges {younger} and {older} overlap. Name classes that do not, "
                "such as --age-classes 18-29,30-49."
            )
    return ordered
