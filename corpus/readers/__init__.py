"""Files in, records out. No reader touches the database."""

import logging
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from pathlib import Path

from ..errors import CorpusError
from .files import File, kind, open_bytes
from .objects import jsonl_rows, parquet_rows
from .pan import TRUTH, pan_records
from .records import FIELDS, Record, Rows, headers_for, to_records
from .tables import MissingHeaderError, check_archive, read_table
from .tagit import is_tagit, tagit_rows

__all__ = ["FIELDS", "Record", "read_records"]

_OBJECT_READERS: dict[str, Callable[[File], Rows]] = {
    ".jsonl": jsonl_rows,
    ".ndjson": jsonl_rows,
    ".parquet": parquet_rows,
}
_DESCRIPTIONS = ("README.md", "manifest.json")
_TABLES = (".csv", ".tsv", ".xlsx")
_UNREADABLE = (".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".db", ".tar", ".tgz", ".7z")

logger = logging.getLogger(__name__)


def read_records(
    path: File,
    columns: Mapping[str, str] = {},
    *,
    labels: Mapping[str, str] = {},
    dates: str | None = None,
    quoted: bool = True,
    fields: Collection[str] = FIELDS,
) -> Iterator[Record]:
    """Read a TAG-it file, a table, JSON Lines, Parquet, or a folder or zip of these or PAN files.

    `columns` maps fields to headers; `dates` is `day-first` or `month-first`. Columns other than
    `fields` are not looked at.
    """
    if unknown := sorted(set(columns) - set(FIELDS)):
        raise CorpusError(f"--column: {unknown[0]!r} is not one of {', '.join(FIELDS)}.")
    read = partial(
        read_records, columns=columns, labels=labels, dates=dates, quoted=quoted, fields=fields
    )
    if path.is_dir():
        yield from _read_folder(path, read, labels)
    elif kind(path) == ".zip" and isinstance(path, Path):
        with open_bytes(path) as file, zipfile.ZipFile(file) as archive:
            check_archive(path, archive)
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise CorpusError(f"{path} needs a password. Unpack it and import the folder.")
            yield from _read_folder(
                zipfile.Path(archive), read, labels
            )  # Nothing is ever unpacked.
    elif kind(path) == ".xml":
        yield from pan_records([path], None, labels)
    else:
        yield from to_records(partial(_rows, path, columns, quoted), columns, dates, fields, labels)


def _rows(path: File, columns: Mapping[str, str], quoted: bool) -> Rows:
    if kind(path) in _UNREADABLE:
        raise CorpusError(f"{path}: {kind(path)} files are not read. Save it as .csv or .xlsx.")
    if reader := _OBJECT_READERS.get(".jsonl" if kind(path) == ".json" else kind(path)):
        yield from reader(path)
    elif kind(path) not in _TABLES and is_tagit(path):
        yield from tagit_rows(path)
    else:
        try:
            for line, row in read_table(path, headers_for("text", columns), quoted=quoted):
                yield f"{path}, line {line}", row
        except MissingHeaderError as error:
            raise CorpusError(f"{error} Name the column with --column text=HEADER.") from None


def _read_folder(
    folder: File, read: Callable[[File], Iterator[Record]], labels: Mapping[str, str]
) -> Iterator[Record]:
    entries = sorted(
        (entry for entry in folder.iterdir() if not entry.name.startswith((".", "__MACOSX", "~$"))),
        key=lambda entry: entry.name,
    )
    if authors := [entry for entry in entries if kind(entry) == ".xml"]:
        truth = next((entry for entry in entries if entry.name.lower() == TRUTH), None)
        yield from pan_records(authors, truth, labels)
        return
    for entry in entries:
        if entry.is_dir() or kind(entry) in (*_TABLES, *_OBJECT_READERS) or _is_tagit_text(entry):
            yield from read(entry)
        elif entry.name not in _DESCRIPTIONS:
            logger.warning("Skipped %s. To import such a file, name it.", entry)


def _is_tagit_text(path: File) -> bool:
    return kind(path) == ".txt" and is_tagit(path)
