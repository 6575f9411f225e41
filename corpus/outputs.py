"""Files and folders that appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import CorpusError


def refuse_taken(target: Path, way_out: str = "Choose another --out, or pass --overwrite.") -> None:
    """Fail if `target` is a file, or a folder with anything in it."""
    if any(target.iterdir()) if target.is_dir() else target.exists():
        raise CorpusError(f"{target} already exists. {way_out}")


@contextmanager
def staged(target: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a path at which to make a file or folder; it becomes `target` if all goes well."""
    target = target.resolve()
    if not overwrite:
        refuse_taken(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    stage = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent))
    try:
        draft = stage / target.name
        yield draft
        if target.is_dir() and draft.is_dir():
            target.rename(stage / f"{target.name}.replaced")
        draft.replace(target)
    finally:
        shutil.rmtree(stage)
