"""Opening, migrating and writing to the database, on SQLite and PostgreSQL alike."""

import os
import secrets
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Insert,
    Table,
    create_engine,
    event,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from ..errors import CorpusError
from .keys import Key
from .schema import settings

T = TypeVar("T")

# The newest migration. Knowing it here spares every command the import of Alembic.
SCHEMA_REVISION = "0004"
WRITER_LOCK = 0x666F72756D
BATCH = 2000
_PRAGMAS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "synchronous = NORMAL",
    "cache_size = -32768",
)


class Database:
    """A corpus database, created and migrated on first use.

    `location` is a URL or a SQLite path; it defaults to `CORPUS_DB`, then `corpus.db`.

        with Database("corpus.db") as db, db.read() as connection:
            ...
    """

    def __init__(self, location: str | Path | None = None) -> None:
        self.url = _parse(str(location or os.environ.get("CORPUS_DB") or "corpus.db"))
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _postgres_engine(self.url)
        try:
            self.key = self._prepare()
        except DBAPIError as error:
            self.close()
            raise CorpusError(
                f"Cannot open the database {self}: {cause(error)}. Check --db or CORPUS_DB, and "
                + ("that the folder exists and is writable." if self.is_sqlite else "the server.")
            ) from None

    def __str__(self) -> str:
        """Where the database is, without any password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(query={}).render_as_string(hide_password=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One snapshot of the database, which a running crawl neither blocks nor changes."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Writers take turns, so what it reads stays true until it commits."""
        with self.engine.begin() as connection:
            if self.is_sqlite:
                wait_for_writers(connection, "BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({WRITER_LOCK})")
            yield connection

    def _prepare(self) -> Key:
        with self.read() as connection:
            revision = _revision(connection)
        if revision != SCHEMA_REVISION:
            self._migrate()
        with self.read() as connection:
            secret = connection.scalar(select(settings.c.value).where(settings.c.name == "secret"))
        return Key(bytes.fromhex(str(secret)))

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", "corpus.migrations:.")
        known = {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}
        with self.write() as connection:
            revision = _revision(connection)
            if revision and revision not in known:
                raise CorpusError(
                    f"{self} was made by a newer release of forumcorpus (schema {revision}; this "
                    f"one knows up to {SCHEMA_REVISION}). Upgrade forumcorpus to open it."
                )
            if not revision and inspect(connection).get_table_names():
                raise CorpusError(
                    f"{self} holds another program's tables. Name a new or empty database with "
                    "--db or CORPUS_DB."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            insert_new(connection, settings, [{"name": "secret", "value": secrets.token_hex(32)}])


def cause(error: DBAPIError) -> str:
    """The driver's own first line, which quotes neither statement nor values."""
    return str(error.orig).strip().partition("\n")[0]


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


def _parse(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser()))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url and url.get_backend_name() == "sqlite" and url.database:
        return url
    raise CorpusError(
        "The database must be a file path, sqlite:///PATH or postgresql://USER@HOST:PORT/NAME."
    )


def _sqlite_engine(url: URL) -> Engine:
    # The driver would open transactions late; `read` and `write` open them.
    engine = create_engine(
        url, hide_parameters=True, connect_args={"isolation_level": None, "timeout": 1}
    )

    @event.listens_for(engine, "engine_connect")
    def configure(connection: Connection) -> None:
        if not connection.info.get("configured"):
            wait_for_writers(connection, "PRAGMA journal_mode = WAL")
            for pragma in _PRAGMAS:
                connection.exec_driver_sql(f"PRAGMA {pragma}")
            connection.commit()
            connection.info["configured"] = True

    return engine


def _postgres_engine(url: URL) -> Engine:
    return create_engine(
        url, hide_parameters=True, pool_pre_ping=True, connect_args={"connect_timeout": 10}
    )


def wait_for_writers(connection: Connection, statement: str) -> None:
    """Wait out another writer a second at a time, so that Ctrl-C is heard."""
    while True:
        try:
            connection.exec_driver_sql(statement)
        except OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        else:
            return


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]
