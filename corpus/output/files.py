"""Files whose ending says what to write."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import CorpusError
from .staging import refuse_loss
from .tables import Table

TYPESET = (".tex", ".md")


def check_target(path: Path, endings: Sequence[str], *, overwrite: bool) -> None:
    """Fail before the work, if `path` cannot be written."""
    if path.suffix.lower() not in endings or path.is_dir():
        raise CorpusError(f"Cannot write {path}. Name a file that ends in {', '.join(endings)}.")
    refuse_loss(path, overwrite=overwrite)


def write_tables(path: Path, tables: Iterable[Table]) -> None:
    """As LaTeX if `path` ends in .tex, else as Markdown."""
    typeset = Table.latex if path.suffix.lower() == ".tex" else Table.markdown
    path.write_text("\n\n".join(map(typeset, tables)) + "\n", encoding="utf-8")
