"""Checking an export from its files alone."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from .errors import CorpusError
from .exporting.leaks import find_leaks
from .exporting.manifest import STATEMENT, Manifest, checksum
from .exporting.writers import FORMATS


def check_export(folder: Path) -> list[str]:
    """What is wrong with an export: changed files, and authors, text or topics on two sides."""
    manifest = Manifest.load(folder)
    if manifest.format not in FORMATS:
        raise CorpusError(f"The format {manifest.format!r} is unknown. Upgrade forumcorpus.")
    leaks = find_leaks(folder, FORMATS[manifest.format], manifest.counts, manifest.test_topics)
    return [*leaks, *_changes(folder, manifest.checksums)]


def _changes(folder: Path, checksums: Mapping[str, str]) -> Iterator[str]:
    """The data statement is the publisher's to complete."""
    for name, expected in checksums.items():
        if not (folder / name).is_file():
            yield f"{name} is missing"
        elif name != STATEMENT and checksum(folder / name) != expected:
            yield f"{name} has changed since the export (wrong checksum)"
