"""Connecting to SQLite and to PostgreSQL."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from ..errors import CorpusError

# The first with RETURNING.
_OLDEST_SQLITE = (3, 35)
_PRAGMAS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    "synchronous = NORMAL",
    "cache_size = -32768",
)


def parse_location(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser()))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url and url.get_backend_name() == "sqlite" and url.database and not url.query:
        return url
    raise CorpusError(
        "The database must be a file path, sqlite:///PATH or postgresql://USER@HOST:PORT/NAME."
    )


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise CorpusError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and forumcorpus needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later. Install Python from python.org or "
            "conda-forge, or use PostgreSQL with --db postgresql://USER@HOST/NAME."
        )


def sqlite_engine(uri: str) -> Engine:
    def connect() -> sqlite3.Connection:
        # The driver would open transactions late; `read` and `write` open them.
        return sqlite3.connect(
            uri, uri=True, isolation_level=None, timeout=1, check_same_thread=False
        )

    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, hide_parameters=True)

    @event.listens_for(engine, "engine_connect")
    def configure(connection: Connection) -> None:
        if not connection.info.get("configured"):
            for pragma in _PRAGMAS:
                wait_for_writers(connection, f"PRAGMA {pragma}")
            connection.commit()
            connection.info["configured"] = True

    return engine


def postgres_engine(url: URL) -> Engine:
    options = {"connect_timeout": 10, "client_encoding": "utf8"}
    return create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=options)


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


def cause(error: DBAPIError) -> str:
    """The driver's own first line, which quotes neither statement nor values."""
    return str(error.orig).strip().partition("\n")[0]
