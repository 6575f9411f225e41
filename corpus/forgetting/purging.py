"""Overwriting what deleted rows leave behind in the database's files."""

import time
from collections.abc import Callable

from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import DBAPIError

from ..database import Database
from ..database.engines import cause, wait_for_writers
from ..database.schema import metadata
from ..errors import CorpusError

WAIT_SECONDS = 20

_OLDER_SNAPSHOTS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND pid <> pg_backend_pid() AND backend_xmin IS NOT NULL "
    "AND coalesce(xact_start, '-infinity') < :deleted_at"
)


def purge(db: Database) -> None:
    """Rewrite the database from its live rows, or raise CorpusError with the way out."""
    try:
        with db.engine.connect() as connection:
            (_purge_sqlite if db.is_sqlite else _purge_postgres)(connection)
    except DBAPIError as error:
        raise CorpusError(
            f"The database says: {cause(error)}. Stop other programs that use it, and leave as "
            "much free space as it takes up."
        ) from None


def _purge_sqlite(connection: Connection) -> None:
    wait_for_writers(connection, "VACUUM")
    # The write-ahead log keeps the old pages for as long as anyone reads them.
    _outwait(lambda: connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar())


def _purge_postgres(connection: Connection) -> None:
    connection.execution_options(isolation_level="AUTOCOMMIT")
    deleted_at = connection.scalar(select(func.now()))
    _outwait(lambda: connection.scalar(_OLDER_SNAPSHOTS, {"deleted_at": deleted_at}))
    connection.exec_driver_sql(f"SET lock_timeout = '{WAIT_SECONDS}s'")
    files = select(*(func.pg_relation_filenode(name) for name in metadata.tables))
    before = connection.execute(files).one()
    # ANALYZE too, since the planner's statistics hold sample values.
    connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(metadata.tables)}")
    connection.exec_driver_sql("RESET lock_timeout")
    # VACUUM skips another role's tables with no more than a warning.
    if set(before) & set(connection.execute(files).one()):
        raise CorpusError("Only the tables' owner can rewrite them: connect as that role.")


def _outwait(readers_remain: Callable[[], object]) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while readers_remain():
        if time.monotonic() > deadline:
            raise CorpusError("Another program is still reading them: close it, or let it finish.")
        time.sleep(0.2)
