"""Checking an export from its files alone."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations
from pathlib import Path

import numpy as np

from .duplicates import Signatures
from .errors import CorpusError
from .manifest import STATEMENT, Manifest, checksum
from .splits.authors import TEST
from .writers import FORMATS, Format


def check_export(folder: Path) -> list[str]:
    """What is wrong with an export: changed files, and authors, text or topics on two sides."""
    manifest = Manifest.load(folder)
    if manifest.format not in FORMATS:
        raise CorpusError(f"The format {manifest.format!r} is unknown. Upgrade forumcorpus.")
    leaks = find_leaks(folder, FORMATS[manifest.format], manifest.counts, manifest.test_topics)
    return [*leaks, *_changes(folder, manifest.checksums)]


def find_leaks(
    folder: Path, form: Format, sides: Collection[str], test_topics: Collection[str]
) -> Iterator[str]:
    if len(sides) < 2:
        return
    signatures = Signatures()
    writers: list[str] = []
    spans: dict[str, slice] = {}
    topics = defaultdict(set)
    for side in sides:
        start, place = len(writers), folder / form.place.format(side=side)
        for post in form.read(place) if place.exists() else ():
            signatures.add(post.text)
            writers.append(post.author)
            topics[side].add(post.topic)
        spans[side] = slice(start, len(writers))
    groups = signatures.groups()
    for one, other in combinations(sides, 2):
        if shared := sorted(set(writers[spans[one]]) & set(writers[spans[other]])):
            yield f"{len(shared)} author(s) in both {one} and {other}, such as {shared[0]}"
        if len(repeated := np.intersect1d(groups[spans[one]], groups[spans[other]])):
            yield (
                f"{len(repeated)} near-duplicate text(s) in both {one} and {other}, "
                f"such as one by {writers[repeated[0]]}"
            )
    for side in sides:
        if side != TEST and (seen := sorted(topics[side].intersection(test_topics), key=str)):
            yield f"the test topic {seen[0]} is in {side}"


def _changes(folder: Path, checksums: Mapping[str, str]) -> Iterator[str]:
    """The data statement is the publisher's to complete."""
    for name, expected in checksums.items():
        if not (folder / name).is_file():
            yield f"{name} is missing"
        elif name != STATEMENT and checksum(folder / name) != expected:
            yield f"{name} has changed since the export (wrong checksum)"
