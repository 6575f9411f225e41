"""Which sheets of a workbook hold posts, and which their authors."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from ..errors import CorpusError
from .base import InputTable, ReadOptions, Rows, Understood
from .files import File
from .headers import author_facts, author_headers, header_name, text_headers
from .tables import names_any
from .workbooks import Workbook, open_workbook


def sheet_tables(path: File, options: ReadOptions, understood: Understood) -> Iterator[InputTable]:
    """The first sheet with a text column, and the others with the same headers."""
    known = text_headers(options.columns)
    with open_workbook(path) as book:
        if unknown := [sheet for sheet in options.sheets if sheet not in book.sheets]:
            raise CorpusError(f"{path} has no sheet {unknown[0]!r}, but {', '.join(book.sheets)}.")
        headers = _headers(book, known)
        if not headers:
            raise book.no_header(known)
        best = next((h for h in headers.values() if names_any(h, known[:3])), None)
        alike = [s for s in headers if headers[s] == (best or next(iter(headers.values())))]
        sheets = list(options.sheets) or alike
        others = [sheet for sheet in book.sheets if sheet not in sheets]
        is_given = bool(options.authors and str(path) == str(options.authors))
        wanted = not options.no_authors and (is_given or not options.authors)
        of_authors = _authors_sheet(book, options, others) if wanted else None
    authors = of_authors[1] if of_authors else None
    understood.ignored_sheets |= {s: None for s in others if not of_authors or s != of_authors[0]}
    for sheet in sheets:
        table = replace(_table(path, sheet, known), authors=authors)
        yield replace(table, rows=partial(_naming, sheet, table)) if alike[1:] else table


def authors_table(path: File, options: ReadOptions) -> InputTable:
    with open_workbook(path) as book:
        if not (found := _authors_sheet(book, options, book.sheets)):
            raise book.no_header(author_facts(options))
    return found[1]


def _headers(book: Workbook, known: Collection[str]) -> dict[str, set[str]]:
    found = {sheet: book.header(sheet, known) for sheet in book.sheets}
    return {sheet: {*map(header_name, row[1])} - {""} for sheet, row in found.items() if row}


def _authors_sheet(
    book: Workbook, options: ReadOptions, among: Collection[str]
) -> tuple[str, InputTable] | None:
    """It has columns such as id and age, and no posts. A codebook lists them one to a row."""
    facts, ids = author_facts(options), author_headers(options)
    fitting = {}
    for sheet in among:
        line, header = book.header(sheet, facts) or (0, [])
        is_header = book.header(sheet, [*ids, *facts]) == (line, header)
        if is_header and not names_any(header, text_headers(options.columns)[:3]):
            fitting[sheet] = header
    named = [sheet for sheet, header in fitting.items() if names_any(header, ids)]
    others = [sheet for sheet, header in fitting.items() if any(header[1:])]
    for sheet in named + others:
        doubtful = not (named or options.authors)
        return sheet, replace(_table(book.path, sheet, facts), doubtful=doubtful)
    return None


def _table(path: File, sheet: str, known: Collection[str]) -> InputTable:
    return InputTable(f"{path}, sheet {sheet}", partial(_rows, path, sheet, known))


def _naming(sheet: str, table: InputTable) -> Rows:
    """Among several sheets, the name of each may be its author or a label."""
    return ((origin, {"sheet": sheet, **row}) for origin, row in table.rows())


def _rows(path: File, sheet: str, known: Collection[str]) -> Rows:
    with open_workbook(path) as book:
        for line, row in book.rows(sheet, known):
            yield f"{path}, sheet {sheet}, line {line}", row
