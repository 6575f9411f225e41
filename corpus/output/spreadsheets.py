"""Tables that people open in a spreadsheet program, where text must stay text."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def defuse(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def restore(cell: str) -> str:
    """Undo `defuse`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8"
) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([defuse(c) if isinstance(c, str) else c for c in row] for row in rows)


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table for a person to edit: a workbook if `path` ends in .xlsx, else CSV."""
    if path.suffix.lower() != ".xlsx":
        write_csv(path, header, rows, "utf-8-sig")  # Excel reads UTF-8 only after the mark.
        return
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    lines = [header, *rows]
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for number, column in enumerate(zip_longest(*lines), 1):
        widest = max(len(str(value or "")) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(widest + 4, 100)
    sheet.freeze_panes = "A2"
    alignment = Alignment(wrap_text=True, vertical="top")

    def cell(value: object) -> object:
        is_text = isinstance(value, str)
        made = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)) if is_text else value)
        made.alignment = alignment
        if is_text:
            made.data_type = "s"
        return made

    for line in lines:
        sheet.append(list(map(cell, line)))
    workbook.save(path)
