"""A folder of plain text files, each of them a post."""

import re
from collections.abc import Mapping
from functools import partial
from os.path import commonpath
from pathlib import PurePosixPath

from ..errors import CorpusError
from .base import InputTable, ReadOptions, Rows
from .files import File, read_blocks, unpacked_name

_NUMBERED = re.compile(r"^\d+[-_ .]+(?=\D)|(?<=\D)[-_ .]*\(?\d+\)?$|(?<=\d)[-_ .]+\d+$")
_NOT_A_PERSON = re.compile(
    r"train(?:ing)?|test|dev|val(?:id|idation)?|[fm]|(?:fe)?male|uomini|donne|maschi|femmine"
    r"|\d\d?(?:-\d\d+|\+|s)|(?:19|20)\d\d",
    re.IGNORECASE,
)


def texts_table(name: str, files: Mapping[PurePosixPath, File], options: ReadOptions) -> InputTable:
    """The author is a file's folder or, if all share one, the file's own name."""
    top = PurePosixPath(commonpath([place.parent for place in files]))
    cells = {}
    for place, path in files.items():
        stem = unpacked_name(path).stem
        folder = place.parent.name if place.parent != top else stem
        cells[path] = {"file": stem, "folder": folder, "prefix": _NUMBERED.sub("", stem)}
    in_folders = any(place.parent != top for place in files)
    if options.strict and not (options.no_authors or "author" in options.columns):
        (_check_folders if in_folders else _check_names)(name, cells)
    columns = {"author": "folder" if in_folders else "file"}
    return InputTable(name, partial(_rows, cells), columns=columns)


def _rows(cells: Mapping[File, Mapping[str, str]]) -> Rows:
    for path, about in cells.items():
        yield str(path), {**about, "text": "".join(read_blocks(path))}


def _check_folders(name: str, cells: Mapping[File, Mapping[str, str]]) -> None:
    folders = sorted({about["folder"] for about in cells.values()})
    if all(map(_NOT_A_PERSON.fullmatch, folders)):
        raise CorpusError(
            f"{name}: folders such as {folders[0]!r} do not look like authors. Pass --column "
            "author=file if each file is one, and for example --column gender=folder."
        )


def _check_names(name: str, cells: Mapping[File, Mapping[str, str]]) -> None:
    prefixes = [about["prefix"] for about in cells.values()]
    if 1 < len(set(prefixes)) < len(prefixes):
        example = next(about for about in cells.values() if about["file"] != about["prefix"])
        raise CorpusError(
            f"{name}: is the author of {example['file']!r} {example['prefix']!r}? If so pass "
            "--column author=prefix, and if each file is an author, --column author=file."
        )
