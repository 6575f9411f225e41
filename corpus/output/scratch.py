"""Working folders that hold people's text. One left by a killed command is found and removed."""

import glob
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LOCK = "forumcorpus.lock"


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A private folder in `parent`, which first loses any abandoned one with the same `prefix`."""
    from filelock import FileLock

    remove_abandoned(parent, prefix)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    try:
        with FileLock(folder / _LOCK):
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned(parent: Path, prefix: str) -> list[Path]:
    """Remove the scratch folders that no process holds. Return those that remain."""
    folders = sorted(parent.glob(f"{glob.escape(prefix)}*/"))
    return [folder for folder in folders if not _remove_if_abandoned(folder)]


def _remove_if_abandoned(folder: Path) -> bool:
    from filelock import FileLock

    try:
        if not (folder / _LOCK).exists():
            return False
        with FileLock(folder / _LOCK, blocking=False):
            pass
        shutil.rmtree(folder)
    except OSError:  # in use, or another user's
        return False
    return True
