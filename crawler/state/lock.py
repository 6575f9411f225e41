"""One crawl to a database. The lock dies with its process, so a killed crawl leaves none."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from corpus.database import WRITER_LOCK, Database
from corpus.errors import CorpusError

_CRAWL_LOCK = WRITER_LOCK + 1
# Time for PostgreSQL to notice that a killed crawl's connection is gone.
_GRACE_SECONDS = 1


class CrawlLock:
    """A file lock beside a SQLite database, or an advisory lock in PostgreSQL."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._file: FileLock | None = None
        self._session: Connection | None = None

    def __enter__(self) -> Self:
        if self._db.is_sqlite:
            self._file = FileLock(f"{Path(str(self._db)).resolve()}.crawl-lock")
            try:
                self._file.acquire(blocking=False)
            except Timeout:
                raise self._taken() from None
        self.renew()
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.release()
        self._hang_up()

    def renew(self) -> None:
        """Take PostgreSQL's lock, or take it again if a restart of the server has freed it."""
        if self._db.is_sqlite:
            return
        if self._session:
            with suppress(DBAPIError):
                self._session.exec_driver_sql("SELECT 1")
                return
            self._hang_up()
        session = self._db.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        deadline = time.monotonic() + _GRACE_SECONDS
        while not session.exec_driver_sql(f"SELECT pg_try_advisory_lock({_CRAWL_LOCK})").scalar():
            if time.monotonic() > deadline:
                session.close()
                raise self._taken()
            time.sleep(0.1)
        self._session = session

    def _hang_up(self) -> None:
        if self._session:
            self._session.invalidate()  # Back in the pool, it would keep the lock.
            self._session.close()
            self._session = None

    def _taken(self) -> CorpusError:
        return CorpusError(
            f"Another crawl is running on {self._db}, and a second would double the rate of "
            "requests. Wait for it, or stop it with Ctrl-C."
        )
