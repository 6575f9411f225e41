"""What every format is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from ...selection import Document
from ...tasks import Task


@dataclass(frozen=True)
class Content:
    """What holds for all of an export's documents."""

    task: Task | None
    exact_ages: bool  # ages are numbers, not ranges
    annotate: bool  # tag and parse, in the formats that have tokens
    labels: tuple[str, ...] = ()  # the names of the user's own


class WrittenPost(NamedTuple):
    author: str
    topic: str | None
    text: str


@dataclass(frozen=True)
class Format:
    """How to write one side of a split, and to read it back for checking.

    `place` is the side's file or folder within the export, with `{side}` for its name.
    """

    place: str
    write: Callable[[Path, Iterable[Document], Content], None]
    read: Callable[[Path], Iterator[WrittenPost]]


def create(path: Path) -> IO[str]:
    """A new text file with the same bytes on every system."""
    return path.open("w", encoding="utf-8", newline="\n")


def stored_labels(document: Document) -> dict[str, str]:
    """A document's stored labels, each on one line, for the formats that have no columns."""
    return {name: " ".join(value.split()) for name, value in sorted(document.labels.items())}


def age_group(document: Document) -> str:
    return document.age_class or str(document.age or "")
