"""CSV and TSV tables, as people save them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from ..errors import CorpusError
from ..output.spreadsheets import restore
from .files import MAX_LINE_CHARACTERS, File, kind, read_lines
from .headers import bare_name, header_name

__all__ = ["header_name", "read_table"]

TITLE_ROWS = 100
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"


class MissingHeaderError(CorpusError):
    """No row names a known field."""


def read_table(path: File, known_headers: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and its cells, keyed by `header_name`.

    The header is the first row that names one of `known_headers`. Empty rows are skipped.
    """
    from .workbooks import first_sheet_rows  # It builds on this module.

    read = first_sheet_rows if kind(path) == ".xlsx" else delimited_rows
    for line, row in read(path, known_headers):
        yield line, {header_name(header): cell for header, cell in row.items()}


def delimited_rows(
    path: File, known_headers: Collection[str], quoted: bool | None = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """With `quoted=None`, a quoted cell whose lines look like rows is refused."""
    return under_headers(str(path), _split_lines(path, known_headers, quoted))


def under_headers(
    name: str, rows: Iterator[tuple[int, list[str]]]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Key the cells of each row by those of the first."""
    line, cells = next(rows)
    header = [cell.strip() for cell in cells]
    names = [header_name(cell) for cell in header if cell]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise CorpusError(f"{name}, line {line}: two columns are called {twice[0]!r}. Rename one.")
    for line, row in rows:
        if len(row) > len(header) and any(map(str.strip, row[len(header) :])):
            raise CorpusError(
                f"{name}, line {line}: {len(row)} cells under {len(header)} headers. "
                "Put quotation marks around a cell that holds the separator."
            )
        if any(map(str.strip, row)) and row != cells:
            yield line, dict(zip(header, row, strict=False))


def names_any(cells: Iterable[str], known_headers: Collection[str]) -> bool:
    known = {bare_name(header) or header for header in known_headers}
    return any((bare_name(cell) or cell) in known for cell in cells if len(cell) < 1000)


def no_header(path: File, known_headers: Collection[str], first_row: str) -> CorpusError:
    if not first_row:
        return CorpusError(f"{path} is empty. Check that it was saved or copied whole.")
    return MissingHeaderError(
        f"{path}: no header names a column {' or '.join(map(repr, islice(known_headers, 3)))}. "
        f"The first row is {first_row[:100]!r}."
    )


def _split_lines(
    path: File, known: Collection[str], quoted: bool | None
) -> Iterator[tuple[int, list[str]]]:
    """The header and every row after it."""
    lines = read_lines(path)
    titles = []
    for header in islice(lines, TITLE_ROWS):
        if names_any(re.split(f"[{_DELIMITERS}]", header), known):
            break
        titles.append(header.strip())
    else:
        raise no_header(path, known, next(filter(None, titles), ""))
    if "\0" in header:
        raise CorpusError(f"{path} seems to be UTF-16 without its mark. Save it as UTF-8.")
    delimiter = _delimiter(header, known)
    # One column has no separator to show its rows, but a TSV file seldom quotes.
    checked = "\t" if delimiter == _NO_DELIMITER and kind(path) == ".tsv" else delimiter
    taken: list[str] = []  # the lines of the row being read

    def take(line: str) -> str:
        taken.append(line)
        return line

    csv.field_size_limit(MAX_LINE_CHARACTERS)
    reader = csv.reader(
        map(take, chain([header], lines)),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if quoted is False else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    start = len(titles) + 1
    try:
        for row in reader:
            if quoted is None and len(taken) > 1 and _look_like_rows(taken, header, checked):
                raise CorpusError(
                    f"{path}, line {start}: a quotation mark opens a cell that would swallow the "
                    f"rows down to line {start + len(taken) - 1}. Pass --no-quoting if the marks "
                    "are plain text, or --quoting if that really is one cell."
                )
            yield start, [restore(cell) if cell[:1] == "'" else cell for cell in row]
            start += len(taken)
            taken.clear()
    except csv.Error as error:
        raise CorpusError(
            f"{path}, line {start}: a quotation mark is unmatched ({error}). Double the marks "
            "inside a quoted cell, or import a file that never quotes cells with --no-quoting."
        ) from None


def _look_like_rows(lines: Sequence[str], header: str, delimiter: str) -> bool:
    """Whether the lines of one quoted row are each a row, if quotation marks mean nothing."""
    rows = [line.split(delimiter) for line in lines if not line.isspace()]
    whole = [row for row in rows if len(row) == header.count(delimiter) + 1]
    if delimiter == _NO_DELIMITER or 2 * len(whole) <= len(rows):
        return False
    if delimiter not in ",;":
        return True
    # Prose is full of commas, but it spaces them, and seldom sets one word apart on every line.
    columns = list(zip(*whole, strict=True))
    return (
        len(whole) == len(rows)
        and len(whole) + len(columns) > 4
        and not any(cell.startswith(" ") for row in rows for cell in row)
        and any(all(re.fullmatch(r'[^\s"]+\n?', cell) for cell in column) for column in columns)
    )


def _delimiter(header: str, known: Collection[str]) -> str:
    """Among the marks that set a known header apart, since another header may hold a comma."""
    marks = "".join(m for m in _DELIMITERS if m in header and names_any(header.split(m), known))
    try:
        return csv.Sniffer().sniff(header, marks).delimiter
    except csv.Error:
        return _NO_DELIMITER  # A single column.
