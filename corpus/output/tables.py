"""Tables as plain text, Markdown and LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float | None

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's \\ it would open an argument
    "]": "{]}",
}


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

    def latex(self) -> str:
        """A float for the booktabs package."""
        header, *rows = (" & ".join(map(_latex, line)) + r" \\" for line in self._lines())
        return "\n".join(
            [
                r"\begin{table}",
                r"\centering",
                rf"\caption{{{_latex(self.title)}}}",
                rf"\begin{{tabular}}{{{'l' * len(self.header)}}}",
                *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
                r"\end{tabular}",
                r"\end{table}",
            ]
        )

    def _lines(self) -> list[list[str]]:
        return [list(map(_shown, line)) for line in (self.header, *self.rows)]


def _shown(cell: Cell) -> str:
    if cell is None:
        return "-"
    return f"{cell:.3f}" if isinstance(cell, float) else " ".join(str(cell).split())


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_<>|&~]|\](?=\()", r"\\\g<0>", text)


def _latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))
