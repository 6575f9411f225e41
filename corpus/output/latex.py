"""Tables for an article. They need only booktabs, and are laid out to fit the standard page.

An interval goes under its score, and text wraps. A table that is still too wide continues below,
repeating the columns that name its rows, and one that is too long continues in another float.
"""

import re
from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

# In points, for the `article` class at 10pt with \small text.
_LINE_WIDTH = 350  # with the gap after the last column, which is not set
_COLUMN_GAP = 8
_LINES_A_PAGE = 43
_LINE_LENGTHS = (30, 20, 12)  # characters of a cell; the first that needs the fewest blocks is used
_LONGEST_WORD = 16
_LONGEST_HEADING = 12

_NUMBER = r"[-+<]?\d[\d,.]*%?"
_FIGURES = re.compile(rf"({_NUMBER}(?: / (?:{_NUMBER}|-))*)(?: ([\[(].*\d[\])]))?")
_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a row's \\ these would be taken for its arguments.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)


class _Column(NamedTuple):
    is_numeric: bool
    cells: list[list[str]]  # the lines of the heading, and then of each row's cell

    @property
    def width(self) -> float:
        return _COLUMN_GAP + max(_width(line) for cell in self.cells for line in cell)


def floats(title: str, label: str, lines: Sequence[Sequence[str]]) -> Iterator[str]:
    """A table, whose first line is its header, as a float for each page."""
    title = re.sub(r"^(Table|Figure) \d+[.:] ", "", title)  # LaTeX numbers it itself.
    for number, body in enumerate(_pages(lines), 1):
        caption, suffix = (" (continued)", f"-part-{number}") if number > 1 else ("", "")
        yield "\n".join(
            [
                r"\begin{table}[htbp]",
                r"\centering\small\setlength{\tabcolsep}{4pt}",
                rf"\caption{{{_escape(title)}{caption}}}",
                rf"\label{{tab:{label}{suffix}}}",
                *body,
                r"\end{table}",
            ]
        )


def _pages(lines: Sequence[Sequence[str]]) -> Iterator[list[str]]:
    layouts = (
        _blocks([_column(cells, length) for cells in zip(*lines, strict=True)])
        for length in _LINE_LENGTHS
    )
    page, room = list[str](), _LINES_A_PAGE
    for columns in min(layouts, key=lambda blocks: (not all(map(_fits, blocks)), len(blocks))):
        header, *rows = (_row(columns, number) for number in range(len(lines)))
        align = "".join("r" if column.is_numeric else "l" for column in columns)
        opening = [rf"\par\medskip\begin{{tabular}}{{@{{}}{align}@{{}}}}", r"\toprule", *header]
        opening.append(r"\midrule")
        closing, is_open = [r"\bottomrule", r"\end{tabular}"], False
        if page and room < len(opening) + sum(map(len, rows)):
            yield page
            page, room = [], _LINES_A_PAGE
        for row in rows or [[]]:
            if is_open and room < len(row):
                yield page + closing
                page, room, is_open = [], _LINES_A_PAGE, False
            added = row if is_open else opening + row
            page, room, is_open = page + added, room - len(added), True
        page += closing
    yield page


def _blocks(columns: Sequence[_Column]) -> list[list[_Column]]:
    is_unique = len(set(map(tuple, columns[0].cells))) == len(columns[0].cells)
    names = list(columns[: 1 if is_unique else 2])
    blocks = [names.copy()]
    for column in columns[len(names) :]:
        if len(blocks[-1]) > len(names) and not _fits([*blocks[-1], column]):
            blocks.append(names.copy())
        blocks[-1].append(column)
    return blocks


def _fits(columns: Sequence[_Column]) -> bool:
    return sum(column.width for column in columns) <= _LINE_WIDTH


def _column(cells: Sequence[str], length: int) -> _Column:
    heading, *values = cells
    figures = [_FIGURES.fullmatch(value) for value in values]
    is_numeric = 2 * sum(map(bool, figures)) > sum(value not in ("", "-") for value in values)
    lines = [
        list(filter(None, found.groups())) if found and is_numeric else _wrapped(value, length)
        for value, found in zip(values, figures, strict=True)
    ]
    longest = max([_LONGEST_HEADING, *(len(line) for cell in lines for line in cell)])
    return _Column(is_numeric, [_wrapped(heading, longest), *lines])


def _wrapped(text: str, length: int) -> list[str]:
    spaced = re.sub(r"(?<=\w)\+(?=\w)", " + ", text) if len(text) > length else text
    lines = wrap(spaced, length, break_long_words=False)
    return [part for line in lines for part in wrap(line, max(length, _LONGEST_WORD))] or [""]


def _row(columns: Sequence[_Column], number: int) -> list[str]:
    height = max(len(column.cells[number]) for column in columns)
    return [
        " & ".join(_cell(column, number, line) for column in columns) + r" \\"
        for line in range(height)
    ]


def _cell(column: _Column, number: int, line: int) -> str:
    lines = column.cells[number]
    text = _escape(lines[line]) if line < len(lines) else ""
    if not (number and text and column.is_numeric):
        return text
    text = re.sub(r"(?<![\w.])-(?=\d)", "$-$", text)
    return rf"{{\scriptsize {text}}}" if _is_interval(lines[line]) else text


def _is_interval(line: str) -> bool:
    return bool(re.fullmatch(r"[\[(][-\d].*\d[\])]", line))


def _width(line: str) -> float:
    """A little more than Computer Modern needs, on average."""
    wide = sum(c.isupper() or c in "mw%&@#<>+" or not c.isascii() for c in line)
    narrow = sum(c in " .,:;'[]()fijlrt" for c in line)
    points = 8.2 * wide + 3.4 * narrow + 4.9 * (len(line) - wide - narrow)
    return points * 0.86 if _is_interval(line) else points


def _escape(text: str) -> str:
    return text.translate(_ESCAPES)
