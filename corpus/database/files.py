"""A SQLite database's file: created private, and readable where it cannot be written."""

import logging
import os
import shutil
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from ..errors import CorpusError
from ..output.scratch import remove_abandoned, scratch_folder
from .engines import require_recent_sqlite

_COPY_PREFIX = "forumcorpus-copy-"

logger = logging.getLogger(__name__)


class SqliteFile:
    """`uri` says what to connect to, once `prepare` has run."""

    def __init__(self, path: Path) -> None:
        self._name, self._path = str(path), path.resolve()
        self._log = Path(f"{self._path}-wal")
        self._unlocked_state: tuple[int, int] | None = None
        self.uri = self._path.as_uri()
        self.is_read_only = False

    def prepare(self, resources: ExitStack, *, create: bool) -> None:
        require_recent_sqlite()
        if not self._path.exists():
            if not create:
                raise CorpusError(
                    f"There is no database at {self._name}. Check --db or CORPUS_DB, or make one "
                    "with `corpus import FILE` or `scrapy crawl forumfree`."
                )
            create_private(self._path)
        # SQLite keeps its log and locks in files beside the database, even to read it.
        self.is_read_only = not all(os.access(p, os.W_OK) for p in (self._path, self._path.parent))
        if not self.is_read_only:
            return
        if not self._log.exists():
            self.uri += "?immutable=1"
            self._unlocked_state = self._state()
        elif Path(f"{self._path}-shm").exists():
            self.uri += "?mode=ro"
        else:
            self.use_copy(resources)

    def use_copy(self, resources: ExitStack) -> None:
        """Go on with a private copy, which SQLite may change, until `resources` are closed."""
        folder = resources.enter_context(scratch_folder(Path(tempfile.gettempdir()), _COPY_PREFIX))
        logger.info(
            "%s is read-only and needs updating, so a temporary copy in %s is read. To spare the "
            "copying, open it once on a writable disk.",
            self._name,
            folder.parent,
        )
        before = self._state()
        for file in filter(Path.exists, (self._path, self._log)):
            shutil.copyfile(file, folder / file.name)
        self._require_state(before)
        self.uri, self._unlocked_state = (folder / self._path.name).as_uri(), None

    def require_unchanged(self) -> None:
        """What was read without a lock is sound only if nobody wrote meanwhile."""
        if self._unlocked_state:
            self._require_state(self._unlocked_state)

    def _require_state(self, expected: tuple[int, int]) -> None:
        if self._state() != expected:
            raise CorpusError(f"{self._name} changed while it was read. Run the command again.")

    def _state(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_mtime_ns, status.st_size


def create_private(path: Path) -> None:
    """Create an empty file for its owner alone. SQLite gives its logs the same rights."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


def remove_copies() -> None:
    """Remove the temporary copies of read-only databases that killed commands left."""
    remove_abandoned(Path(tempfile.gettempdir()), _COPY_PREFIX)
