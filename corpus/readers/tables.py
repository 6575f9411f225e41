"""CSV, TSV and Excel tables, as people save them."""

import csv
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from ..errors import CorpusError
from ..output.spreadsheets import restore
from .files import MAX_LINE_CHARACTERS, File, kind, open_bytes, read_lines

MAX_ARCHIVE_BYTES = 20 * 2**30
_TITLE_ROWS = 100
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"

Rows = Iterator[tuple[int, list[str]]]


def header_name(cell: object) -> str:
    """A header without regard to case or spacing: ` Birth Date` is `birth_date`."""
    return re.sub(r"[\s_-]+", "_", str(cell).strip().strip("\"'\ufeff").strip().lower())


def read_table(
    path: File, known_headers: Collection[str], *, quoted: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and its cells, keyed by `header_name`.

    The header is the first row that names one of `known_headers`. Empty rows are skipped.
    """
    known = {header_name(name) for name in known_headers}
    rows = _workbook_rows(path, known) if kind(path) == ".xlsx" else _text_rows(path, known, quoted)
    line, cells = next(rows)
    header = [header_name(cell) for cell in cells]
    if twice := sorted({name for name in header if name and header.count(name) > 1}):
        raise CorpusError(f"{path}, line {line}: two columns are called {twice[0]!r}. Rename one.")
    for line, row in rows:
        if any(map(str.strip, row[len(header) :])):
            raise CorpusError(
                f"{path}, line {line}: {len(row)} cells under {len(header)} headers. "
                "Put quotation marks around a cell that holds the separator."
            )
        if any(map(str.strip, row)) and row != cells:
            yield line, dict(zip(header, row, strict=False))


def check_archive(path: File, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_ARCHIVE_BYTES:
        raise CorpusError(
            f"{path} unpacks to over {MAX_ARCHIVE_BYTES >> 30} GB. If that is right, unpack it "
            "and import the folder."
        )


def _names_any(cells: Iterable[str], known: set[str]) -> bool:
    return not known.isdisjoint(map(header_name, cells))


def _no_header(path: File, known: set[str], first_row: str) -> CorpusError:
    if not first_row:
        return CorpusError(f"{path} is empty. Check that it was saved or copied whole.")
    return MissingHeaderError(
        f"{path}: no header names a column {' or '.join(map(repr, sorted(known)))}. "
        f"The first row is {first_row[:100]!r}."
    )


class MissingHeaderError(CorpusError):
    """No row names a known field."""


def _text_rows(path: File, known: set[str], quoted: bool) -> Rows:
    """The header and every row after it."""
    lines = read_lines(path)
    titles = []
    for header in islice(lines, _TITLE_ROWS):
        if _names_any(re.split(f"[{_DELIMITERS}]", header), known):
            break
        titles.append(header.strip())
    else:
        raise _no_header(path, known, next(filter(None, titles), ""))
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    reader = csv.reader(
        chain([header], lines),
        delimiter=_delimiter(header, known),
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    start = len(titles) + 1
    try:
        for row in reader:
            yield start, [restore(cell) for cell in row]
            start = len(titles) + reader.line_num + 1
    except csv.Error as error:
        raise CorpusError(
            f"{path}, line {start}: a quotation mark is unmatched ({error}). Double the marks "
            "inside a quoted cell, or import a file that never quotes cells with --no-quoting."
        ) from None


def _delimiter(header: str, known: set[str]) -> str:
    """Among the marks that set a known header apart, since another header may hold a comma."""
    marks = "".join(mark for mark in _DELIMITERS if _names_any(header.split(mark), known))
    try:
        return csv.Sniffer().sniff(header, marks).delimiter
    except csv.Error:
        return _NO_DELIMITER  # A single column.


def _workbook_rows(path: File, known: set[str]) -> Rows:
    """The header and the rows after it, from the first sheet that has one."""
    from openpyxl import load_workbook

    first_row = ""
    with open_bytes(path) as file:
        check_archive(path, zipfile.ZipFile(file))
        try:
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                rows = enumerate((list(map(_cell_text, row)) for row in sheet.values), 1)
                for line, row in islice(rows, _TITLE_ROWS):
                    if _names_any(row, known):
                        for number, cells in chain([(line, row)], rows):
                            yield number, cells + [""] * (len(row) - len(cells))
                        return
                    first_row = first_row or ",".join(filter(None, row))
        except (KeyError, ValueError, SyntaxError, OSError):
            raise CorpusError(f"{path} is not a whole workbook. Save it as .xlsx again.") from None
    raise _no_header(path, known, first_row)


def _cell_text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    return "" if value is None else unescape(str(value))
