"""Excel workbooks."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from ..errors import CorpusError
from .files import File, check_archive, open_bytes
from .tables import TITLE_ROWS, names_any, no_header, under_headers
from .values import UNSAVED_FORMULA

NumberedRows = Iterator[tuple[int, list[str]]]


class Workbook:
    """A workbook's sheets as a spreadsheet program shows them."""

    def __init__(self, path: File, file: IO[bytes]) -> None:
        from openpyxl.reader.excel import ExcelReader

        check_archive(path, zipfile.ZipFile(file))
        self.path = path
        self._reader = ExcelReader(file, read_only=True, data_only=True)
        self._reader.read()
        self._parts = {sheet.name: part.target for sheet, part in self._reader.parser.find_sheets()}
        self.sheets: list[str] = [sheet.title for sheet in self._reader.wb.worksheets]

    def header(self, sheet: str, known: Collection[str]) -> tuple[int, list[str]] | None:
        """The first row that names one of the `known` headers, and its number."""
        rows = islice(self._values(sheet), TITLE_ROWS)
        return next(((line, row) for line, row in rows if names_any(row, known)), None)

    def no_header(self, known: Collection[str]) -> CorpusError:
        rows = (row for sheet in self.sheets for _, row in self._values(sheet))
        first_row = next(filter(any, rows), [])
        return no_header(self.path, known, ",".join(filter(None, first_row)))

    def rows(self, sheet: str, known: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
        """The rows under the header. A cell merged downwards fills its rows, unless `known`."""
        return under_headers(f"{self.path}, sheet {sheet}", self._filled_rows(sheet, known))

    def _filled_rows(self, sheet: str, known: Collection[str]) -> NumberedRows:
        if not (found := self.header(sheet, known)):
            raise self.no_header(known)
        yield found
        start, header = found
        with self._reader.archive.open(self._parts[sheet]) as part:
            merged, unsaved = _survey(part)
        filling: dict[int, tuple[int, str]] = {}  # by column: down to which line, and with what
        for line, row in islice(self._values(sheet), start, None):
            row += [""] * (len(header) - len(row))
            for column in unsaved.get(line, ()):
                if column < len(header):
                    row[column] = UNSAVED_FORMULA
            is_empty = not any(row)
            for column, last_line in merged.get(line, ()):
                if column < len(header) and not names_any([header[column]], known):
                    filling[column] = last_line, row[column]
            for column, (last_line, value) in filling.items():
                if line <= last_line and not is_empty:
                    row[column] = value
            yield line, row

    def _values(self, name: str) -> NumberedRows:
        from openpyxl.utils.escape import unescape

        sheet = self._reader.wb[name]
        sheet.reset_dimensions()  # Some programs state them wrongly.
        for line, row in enumerate(sheet.values, 1):
            yield line, ["" if value is None else unescape(str(value)) for value in row]


@contextmanager
def open_workbook(path: File) -> Iterator[Workbook]:
    with open_bytes(path) as file:
        try:
            yield Workbook(path, file)
        except (KeyError, ValueError, SyntaxError, OSError):
            raise CorpusError(f"{path} is not a whole workbook. Save it as .xlsx again.") from None


def first_sheet_rows(path: File, known: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of the first sheet that has one of the `known` headers."""
    with open_workbook(path) as book:
        if not (sheet := next((s for s in book.sheets if book.header(s, known)), None)):
            raise book.no_header(known)
        yield from book.rows(sheet, known)


def _survey(part: IO[bytes]) -> tuple[dict[int, list[tuple[int, int]]], dict[int, list[int]]]:
    """By line: each column merged downwards with its last line, and those of unsaved formulas.

    openpyxl shows both as empty cells, unless it holds the whole sheet in memory.
    """
    from lxml import etree
    from openpyxl.utils.cell import range_boundaries

    merged, unsaved = defaultdict(list), defaultdict(list)
    tags = ("{*}mergeCell", "{*}row")
    for _, element in etree.iterparse(part, tag=tags, resolve_entities=False):
        if area := element.get("ref"):
            column, line, _, last_line = range_boundaries(area)
            merged[line].append((column - 1, last_line))
        for cell in filter(_is_unsaved, element.iterfind("{*}c[{*}f][@r]")):
            column, line, _, _ = range_boundaries(cell.get("r"))
            unsaved[line].append(column - 1)
        element.clear()
    return merged, unsaved


def _is_unsaved(formula_cell: Any) -> bool:
    value = formula_cell.findtext("{*}v")
    return value is None or (not value and formula_cell.get("t") != "str")
