"""Finding the authors, text and topics that two sides of a written export share."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np

from ..documents.duplicates import Signatures
from ..splits.authors import TEST
from .writers import Format


def find_leaks(
    folder: Path, form: Format, sides: Collection[str], test_topics: Collection[str]
) -> Iterator[str]:
    if len(sides) < 2:
        return
    signatures = Signatures()
    authors: list[str] = []
    spans: dict[str, slice] = {}
    topics = defaultdict(set)
    for side in sides:
        start, place = len(authors), folder / form.place.format(side=side)
        for post in form.read(place) if place.exists() else ():
            signatures.add(post.text)
            authors.append(post.author)
            topics[side].add(post.topic)
        spans[side] = slice(start, len(authors))
    groups = signatures.groups()
    for one, other in combinations(sides, 2):
        if shared := sorted(set(authors[spans[one]]) & set(authors[spans[other]])):
            yield f"{len(shared)} author(s) in both {one} and {other}, such as {shared[0]}"
        if len(repeated := np.intersect1d(groups[spans[one]], groups[spans[other]])):
            yield (
                f"{len(repeated)} near-duplicate text(s) in both {one} and {other}, "
                f"such as one by {authors[repeated[0]]}"
            )
    for side in sides:
        if side != TEST and (seen := sorted(topics[side].intersection(test_topics), key=str)):
            yield f"the test topic {seen[0]} is in {side}"
