"""Files and folders that appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import CorpusError


@contextmanager
def staged(target: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a path at which to make a file or folder; it becomes `target` if all goes well."""
    target = target.resolve()
    taken = any(target.iterdir()) if target.is_dir() else target.exists()
    if taken and not overwrite:
        raise CorpusError(f"{target} already exists. Choose another --out, or pass --overwrite.")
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
