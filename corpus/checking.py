"""Checking an export from its files alone."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from .errors import CorpusError
from .exporting.leaks import find_leaks
from .exporting.manifest import STATEMENT, Manifest, checksum
from .exporting.writers import FORMATS


def check_export(folder: Path | str) -> list[str]:
    """What is wrong with an export: changed files, and authors, text or topics on two sides."""
    folder = Path(folder)
    manifest = Manifest.load(folder)
    if manifest.format not in FORMATS:
        raise CorpusError(f"The format {manifest.format!r} is unknown. Upgrade forumcorpus.")
    form = FORMATS[manifest.format]
    try:
        leaks = list(find_leaks(folder, form, manifest.counts, manifest.test_topics))
    except CorpusError as unreadable:
        leaks = [str(unreadable)]
    return [*leaks, *_changes(folder, manifest.checksums)]


def what_passed(folder: Path) -> str:
    """What it means that `check_export` found nothing here, with what it could not check."""
    manifest = Manifest.load(folder)
    if manifest.split == "none":
        passed = "the files are as exported. They have no sides to compare."
    elif _may_lack_authors(manifest):
        passed = "the files are as exported, and no text is on two sides."
    else:
        passed = "the files are as exported, and nothing leaks between sides."
    if _may_lack_authors(manifest):
        passed += (
            " Leaks between people could not be checked: the authors of some texts are unknown, "
            "so one person may be behind several."
        )
    return passed


def _may_lack_authors(manifest: Manifest) -> bool:
    if manifest.unknown_authors is not None:
        return manifest.unknown_authors > 0
    # The first release did not record it, but then no author has a second post.
    return all(count["authors"] == count["posts"] for count in manifest.counts.values())


def _changes(folder: Path, checksums: Mapping[str, str]) -> Iterator[str]:
    """The data statement is the publisher's to complete."""
    for name, expected in checksums.items():
        if not (folder / name).is_file():
            yield f"{name} is missing"
        elif name != STATEMENT and checksum(folder / name) != expected:
            yield f"{name} has changed since the export (wrong checksum)"
