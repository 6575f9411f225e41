"""Finding the authors, text and topics that two sides of a written export share."""

from collections.abc import Collection, Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..documents.duplicates import Signatures
from ..splits.authors import TEST
from .writers import Format


class _Side(NamedTuple):
    name: str
    authors: list[str]  # of each post
    topics: set[str | None]


def find_leaks(
    folder: Path, form: Format, names: Collection[str], test_topics: Collection[str]
) -> Iterator[str]:
    """Describe each leak between the sides with these names, from their files alone."""
    if len(names) < 2:
        return
    signatures = Signatures()
    sides = [_read(folder, form, name, signatures) for name in names]
    for one, other in combinations(sides, 2):
        if shared := set(one.authors).intersection(other.authors):
            both = f"both {one.name} and {other.name}"
            yield f"{len(shared)} author(s) in {both}, such as {min(shared)}"
    yield from _repeated_texts(sides, signatures)
    for side in sides:
        if side.name != TEST and (seen := side.topics.intersection(test_topics)):
            yield f"the test topic {min(seen, key=str)} is in {side.name}"


def _read(folder: Path, form: Format, name: str, signatures: Signatures) -> _Side:
    """A side's authors and topics. Its texts go to `signatures`."""
    side, place = _Side(name, [], set()), folder / form.place.format(side=name)
    for author, topic, text in form.read(place) if place.exists() else ():
        side.authors.append(author)
        side.topics.add(topic)
        signatures.add(text)
    return side


def _repeated_texts(sides: list[_Side], signatures: Signatures) -> Iterator[str]:
    side_of = np.repeat(np.arange(len(sides)), [len(side.authors) for side in sides])
    # Nearly always no chain of resemblances crosses sides, which is the quicker question.
    if np.array_equal(side_of[signatures.chains()], side_of):
        return
    for number, one in enumerate(sides[:-1]):
        repeats = side_of[signatures.groups(fixed=side_of == number)] == number
        for other_number, other in enumerate(sides[number + 1 :], number + 1):
            if len(found := np.flatnonzero(repeats[side_of == other_number])):
                yield (
                    f"{len(found)} near-duplicate text(s) in both {one.name} and {other.name}, "
                    f"such as one by {other.authors[found[0]]}"
                )
