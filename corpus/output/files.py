"""Files whose ending says what to write."""

import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from ..errors import CorpusError
from .staging import refuse_loss
from .tables import Table, latex_file

SHEETS = (".csv", ".xlsx")
TYPESET = (".tex", ".md")


def check_target(path: Path, endings: Sequence[str], *, overwrite: bool) -> None:
    """Fail before the work, if `path` cannot be written."""
    if path.suffix.lower() not in endings or path.is_dir():
        raise CorpusError(f"Cannot write {path}. Name a file that ends in {', '.join(endings)}.")
    refuse_loss(path, overwrite=overwrite)


def write_tables(path: Path, tables: Sequence[Table]) -> None:
    """As LaTeX if `path` ends in .tex, else as Markdown."""
    markdown = "\n\n".join(table.markdown() for table in tables) + "\n"
    is_latex = path.suffix.lower() == ".tex"
    # pdfLaTeX stops at an emoji, and knows no symbol past the trade mark sign.
    latex = spelled_out(latex_file(tables), lambda c: "\u200d" != c <= "™" or c.isalpha())
    path.write_text(latex + "\n" if is_latex else markdown, encoding="utf-8")


def spelled_out(text: str, printable: Callable[[str], bool]) -> str:
    """`text` with the name of each character that cannot be printed, such as an emoji."""
    return "".join(c if printable(c) else f"({unicodedata.name(c, '?').lower()})" for c in text)
