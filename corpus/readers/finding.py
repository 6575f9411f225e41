"""The tables in a file, folder or archive, and each one's format."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from ..errors import CorpusError
from .base import InputTable, ReadOptions, Rows, Understood
from .blogs import BLOG_NAME, blog_table
from .files import File, check_archive, kind, open_bytes, opening
from .headers import text_headers
from .layout import columns_of, find_text
from .objects import json_rows, parquet_rows
from .pan import pan_table, truth_files
from .sheets import sheet_tables
from .tables import MissingHeaderError, delimited_rows, names_any
from .tagit import gxg_table, tagit_table
from .texts import texts_table

_JSON = (".json", ".jsonl", ".ndjson")
_DELIMITED = (".csv", ".tsv")
_UNREADABLE = (".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".db", ".tar", ".tgz", ".7z")
_JSON_START = re.compile(r'\[?\s*\{\s*"')
_HIDDEN = (".", "__MACOSX", "~$")
_DESCRIPTION = re.compile(r"(?:readme|licen[cs]e|leggimi)(?:\.\w+)?|manifest\.json", re.IGNORECASE)


def tables_in(path: Path, options: ReadOptions, understood: Understood) -> Iterator[InputTable]:
    if path.is_dir():
        found = (entry for entry in path.rglob("*") if entry.is_file())
        files = {PurePosixPath(entry.relative_to(path).as_posix()): entry for entry in found}
        yield from _folder_tables(str(path), files, options, understood)
    elif kind(path) == ".zip":
        with open_bytes(path) as file, zipfile.ZipFile(file) as archive:
            check_archive(path, archive)
            root = zipfile.Path(archive)  # Nothing is ever unpacked.
            members = {PurePosixPath(n): root / n for n in archive.namelist() if n[-1:] != "/"}
            yield from _folder_tables(str(path), members, options, understood)
    else:
        yield from _file_tables(path, options, understood)


def plain_table(path: File, known_headers: Collection[str], options: ReadOptions) -> InputTable:
    """A file of JSON, Parquet or delimited text."""
    if kind(path) in _UNREADABLE:
        raise CorpusError(f"{path}: {kind(path)} files are not read. Save it as .csv or .xlsx.")
    if kind(path) == ".parquet":
        return InputTable(str(path), partial(parquet_rows, path), ragged=True)
    if kind(path) in _JSON or (kind(path) not in _DELIMITED and _JSON_START.match(opening(path))):
        return InputTable(str(path), partial(json_rows, path), ragged=True)

    def rows() -> Rows:
        name = str(path)
        for line, row in delimited_rows(path, known_headers, options.quoted):
            yield f"{name}, line {line}", row

    return InputTable(str(path), rows)


def _file_tables(path: File, options: ReadOptions, understood: Understood) -> Iterator[InputTable]:
    if kind(path) == ".xlsx":
        yield from sheet_tables(path, options, understood)
    elif kind(path) not in (*_DELIMITED, *_JSON, *_UNREADABLE, ".parquet") and (
        table := _tagged_table(path, options)
    ):
        yield table
    else:
        yield plain_table(path, text_headers(options.columns), options)


def _tagged_table(path: File, options: ReadOptions) -> InputTable | None:
    if BLOG_NAME.match(path.name):
        return blog_table([path])
    if kind(path) == ".xml":
        return pan_table([path], [], options)
    start = opening(path)
    if start.startswith("<user "):
        return tagit_table(path)
    return gxg_table(path) if start.startswith("<doc ") else None


def _folder_tables(
    name: str, files: Mapping[PurePosixPath, File], options: ReadOptions, understood: Understood
) -> Iterator[InputTable]:
    """Plain text files are read only where there is nothing else: they are usually notes."""
    left = {
        place: path
        for place, path in sorted(files.items())
        if not any(part.startswith(_HIDDEN) for part in place.parts)
        and not _DESCRIPTION.fullmatch(place.name)
        and not _is_authors_file(path, options)
    }
    by_folder = defaultdict(list)
    for place, path in left.items():
        by_folder[place.parent].append(path)
    used: set[str] = set()
    for own in by_folder.values():
        if authors := [path for path in own if kind(path) == ".xml"]:
            is_blogs = all(BLOG_NAME.match(path.name) for path in authors)
            truths = [] if is_blogs else truth_files(authors[0])
            truths = [path for path in truths if not _is_authors_file(path, options)]
            used.update(map(str, (*authors, *truths)))
            yield blog_table(authors) if is_blogs else pan_table(authors, truths, options)
            continue
        for path in own:
            if _holds_posts(path, options):
                used.add(str(path))
                yield from _file_tables(path, options, understood)
    if not used and (texts := {p: path for p, path in left.items() if kind(path) == ".txt"}):
        used.update(map(str, texts.values()))
        yield texts_table(name, texts, options)
    understood.ignored_files |= {str(p): None for p, path in left.items() if str(path) not in used}


def _is_authors_file(path: File, options: ReadOptions) -> bool:
    return bool(options.authors and isinstance(path, Path) and path.samefile(options.authors))


def _holds_posts(path: File, options: ReadOptions) -> bool:
    if kind(path) in (*_DELIMITED, ".xlsx", ".parquet", ".jsonl", ".ndjson"):
        return True
    if kind(path) == ".json":  # Settings and descriptions are JSON too.
        table = plain_table(path, (), options)
        try:
            find_text(table, columns_of(row for _, row in islice(table.rows(), 100)), options)
        except MissingHeaderError:
            return False
        return True
    if kind(path) not in (".txt", ""):
        return False
    start = (
        opening(path) if kind(path) or path.name.endswith((".zst", ".gz", ".bz2", ".xz")) else ""
    )
    cells = start.partition("\n")[0].split("\t")
    is_table = len(cells) > 1 and names_any(cells, text_headers(options.columns))
    return is_table or start.startswith(("<user ", "<doc ")) or bool(_JSON_START.match(start))
