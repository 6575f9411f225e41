"""Finding the authors, text and topics that two sides of a written export share."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, combinations
from pathlib import Path

import numpy as np

from ..compute.parallel import stream
from ..documents.duplicates import Signatures, sign
from ..splits.authors import TEST
from .writers import Format

_JOB_CHARACTERS = 400_000
# Signing less text than this takes no longer than starting other processes.
_JOBS_FOR_PROCESSES = 64


@dataclass
class _Side:
    name: str
    authors: list[str] = field(default_factory=list)  # of each post
    topics: set[str | None] = field(default_factory=set)

    def read(self, folder: Path, form: Format) -> Iterator[str]:
        """Yield each post's text, noting its author and topic."""
        place = folder / form.place.format(side=self.name)
        for author, topic, text in form.read(place) if place.exists() else ():
            self.authors.append(author)
            self.topics.add(topic)
            yield text


def find_leaks(
    folder: Path, form: Format, names: Collection[str], test_topics: Collection[str]
) -> Iterator[str]:
    """Describe each leak between the sides with these names, from their files alone."""
    if len(names) < 2:
        return
    sides, signatures = [_Side(name) for name in names], Signatures()
    texts = chain.from_iterable(side.read(folder, form) for side in sides)
    for signed in stream(sign, _jobs(texts), processes_from=_JOBS_FOR_PROCESSES):
        signatures.add_signed(signed)
    for one, other in combinations(sides, 2):
        if shared := set(one.authors).intersection(other.authors):
            both = f"both {one.name} and {other.name}"
            yield f"{len(shared)} author(s) in {both}, such as {min(shared)}"
    yield from _repeated_texts(sides, signatures)
    for side in sides:
        if side.name != TEST and (seen := side.topics.intersection(test_topics)):
            yield f"the test topic {min(seen, key=str)} is in {side.name}"


def _jobs(texts: Iterable[str]) -> Iterator[list[str]]:
    job: list[str] = []
    characters = 0
    for text in texts:
        job.append(text)
        characters += len(text) + 1
        if characters > _JOB_CHARACTERS:
            yield job
            job, characters = [], 0
    yield job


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
