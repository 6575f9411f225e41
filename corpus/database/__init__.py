"""Opening, migrating and writing to the database, on SQLite and PostgreSQL alike."""

import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, Insert, Table, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

from ..errors import CorpusError
from .engines import cause, parse_location, postgres_engine, sqlite_engine, wait_for_writers
from .files import SqliteFile
from .keys import Key
from .migrating import migrate, require_utf8, stored_revision
from .schema import settings

__all__ = ["BATCH", "SCHEMA_REVISION", "Database", "batches", "cause", "insert_new"]

T = TypeVar("T")

# The newest migration. Knowing it here spares every command the import of Alembic.
SCHEMA_REVISION = "0007"
WRITER_LOCK = 0x666F72756D
BATCH = 2000


class Database:
    """A corpus database, migrated on first use.

    `location` is a URL or a SQLite path; it defaults to `CORPUS_DB`, then `corpus.db`. A missing
    database is created, or with `create=False` refused.

        with Database("corpus.db") as db, db.read() as connection:
            ...
    """

    def __init__(self, location: str | Path | None = None, *, create: bool = True) -> None:
        self.url = parse_location(str(location or os.environ.get("CORPUS_DB") or "corpus.db"))
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._file = SqliteFile(Path(str(self.url.database))) if self.is_sqlite else None
        self._resources = ExitStack()
        try:
            with ExitStack() as on_failure:
                on_failure.callback(self.close)
                self.key = self._open(create)
                on_failure.pop_all()
        except (DBAPIError, OSError) as error:
            problem = cause(error) if isinstance(error, DBAPIError) else error.strerror
            raise CorpusError(
                f"Cannot open the database {self}: {problem}. Check --db or CORPUS_DB, and "
                + ("that the folder exists and is yours." if self.is_sqlite else "the server.")
            ) from None

    def __str__(self) -> str:
        """Where the database is, without any password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    @property
    def is_read_only(self) -> bool:
        """Whether it is a file that this user may read and not change."""
        return bool(self._file and self._file.is_read_only)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One snapshot of the database, which a running crawl neither blocks nor changes."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection
        if self._file:
            self._file.require_unchanged()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Writers take turns, so what it reads stays true until it commits."""
        if self.is_read_only:
            raise CorpusError(
                f"{self} is read-only here, and this command must write to it. Copy it to a "
                "writable disk, and use that copy from now on."
            )
        with self._transaction() as connection:
            yield connection

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if self.is_sqlite:
                wait_for_writers(connection, "BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({WRITER_LOCK})")
            yield connection

    def _open(self, create: bool) -> Key:
        if self._file:
            self._file.prepare(self._resources, create=create)
        self._connect()
        with self.read() as connection:
            revision = stored_revision(connection, str(self))
            if not revision and not create:
                raise CorpusError(
                    f"{self} is empty. Check --db or CORPUS_DB, or fill it with `corpus import "
                    "FILE` or `scrapy crawl forumfree`."
                )
            if not revision and not self.is_sqlite:
                require_utf8(connection, str(self))
        if self._file and not self.is_read_only:
            # Only now, because it changes the file, which might have been another program's.
            with self.engine.connect() as connection:
                wait_for_writers(connection, "PRAGMA journal_mode = WAL")
        if revision != SCHEMA_REVISION:
            self._migrate()
        with self.read() as connection:
            secret = connection.scalar(select(settings.c.value).where(settings.c.name == "secret"))
        return Key(bytes.fromhex(str(secret)))

    def _connect(self) -> None:
        self.engine = sqlite_engine(self._file.uri) if self._file else postgres_engine(self.url)
        self._resources.callback(self.engine.dispose)

    def _migrate(self) -> None:
        if self._file and self.is_read_only:
            self._file.use_copy(self._resources)
            self._connect()
        with self._transaction() as connection:
            migrate(connection, str(self))
            insert_new(connection, settings, [{"name": "secret", "value": secrets.token_hex(32)}])


def insert_new(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows that no unique key already holds."""
    if rows:
        connection.execute(_insert_unless_held(connection.dialect.name, table), rows)


@cache
def _insert_unless_held(dialect: str, table: Table) -> Insert:
    insert = sqlite.insert if dialect == "sqlite" else postgresql.insert
    return insert(table).on_conflict_do_nothing()


def batches(items: Iterator[T] | Sequence[T], size: int = BATCH) -> Iterator[list[T]]:
    """Lists of at most `size` items: small enough for memory and for one statement."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
