"""Tables as plain text, Markdown and LaTeX."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from .latex import floats

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def text(self) -> str:
        lines = self._lines()
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        padded = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join([self.title, *padded])

    def markdown(self) -> str:
        lines = [list(map(_markdown, line)) for line in self._lines()]
        lines.insert(1, ["---"] * len(self.header))
        rows = (f"| {' | '.join(line)} |" for line in lines)
        return "\n".join([f"**{_markdown(self.title)}**", "", *rows])

    @property
    def label(self) -> str:
        """The title's first words, without the counts, which change from run to run."""
        subject = re.split(r": trained|, on | \[", self.title)[0]
        return "-".join(re.findall(r"[a-z0-9]+", subject.lower())[:9])

    def latex(self, label: str | None = None) -> str:
        """Floats for the booktabs package, which `\\ref{tab:LABEL}` refers to."""
        return "\n\n".join(floats(self.title, label or self.label, self._lines()))

    def _lines(self) -> list[list[str]]:
        return [list(map(_shown, line)) for line in (self.header, *self.rows)]


def latex_file(tables: Sequence[Table], comments: Sequence[str] = ()) -> str:
    """Several tables to `\\input`, each with a label of its own."""
    parts = ["\n".join(f"% {_shown(comment)}" for comment in ("Needs booktabs.", *comments))]
    used: Counter[str] = Counter()
    for table in tables:
        used[table.label] += 1
        count = used[table.label]
        parts.append(table.latex(f"{table.label}-{count}" if count > 1 else None))
    return "\n\n".join(parts)


def _shown(cell: Cell) -> str:
    if cell is None:
        return "-"
    return f"{cell:z.3f}" if isinstance(cell, float) else " ".join(str(cell).split())


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_<>|&~]|\](?=\()", r"\\\g<0>", text)
