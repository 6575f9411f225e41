"""Overwriting what deleted rows leave behind in the database's files."""

import time
from collections.abc import Callable

from sqlalchemy import Connection, exists, select, text
from sqlalchemy.exc import DBAPIError

from ..database import Database
from ..database.engines import cause, wait_for_writers
from ..database.schema import metadata
from ..errors import CorpusError

WAIT_SECONDS = 20
_LOCK_SECONDS = 20

# The planner's statistics hold sample values, such as whole posts.
_POSTGRES_TABLES = [*metadata.tables, "pg_statistic"]
_NEW_TRANSACTION = text("SELECT (txid_current() % 4294967296)::text")
# PostgreSQL keeps a deleted row while an older transaction writes in any database of the server,
# or reads in this one or on a standby.
_OLDER_TRANSACTION = text("""
    SELECT pid, datname FROM pg_stat_activity
    WHERE pid <> pg_backend_pid() AND (
        age(backend_xid) > age(CAST(:since AS xid))
        OR age(backend_xmin) > age(CAST(:since AS xid))
            AND coalesce(datname, current_database()) = current_database()
    ) ORDER BY backend_xid IS NULL
""")
# A rewritten table's `relfrozenxid` is the oldest transaction whose deletions were copied along.
_FILES = text("""
    SELECT pg_relation_filenode(oid) AS file, age(relfrozenxid) > age(CAST(:since AS xid)) AS stale
    FROM pg_class WHERE oid = ANY(CAST(:tables AS regclass[]))
""")
# Integers are row ids and counts. Altering a key would also lock the table that it refers to.
_SAMPLED_COLUMNS = text("""
    SELECT format('ALTER %I TYPE %s', attname, format_type(atttypid, atttypmod))
    FROM pg_attribute JOIN pg_stats USING (attname)
    WHERE attrelid = to_regclass(:table) AND schemaname = current_schema() AND tablename = :table
        AND atttypid <> CAST('integer' AS regtype)
""")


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
    def reader() -> str | None:
        busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        return "Another program is still reading them" if busy else None

    wait_for_writers(connection, "VACUUM")
    # The write-ahead log keeps the old pages for as long as anyone reads them.
    _outwait(reader)


def _purge_postgres(connection: Connection) -> None:
    connection.execution_options(isolation_level="AUTOCOMMIT")
    connection.detach()  # Its lock timeout must not return to the pool.
    connection.exec_driver_sql(f"SET lock_timeout = '{_LOCK_SECONDS}s'")
    _renew_statistics(connection)
    wanted = {"since": connection.scalar(_NEW_TRANSACTION), "tables": _POSTGRES_TABLES}

    def older_transaction() -> str | None:
        if not (found := connection.execute(_OLDER_TRANSACTION, wanted).first()):
            return None
        place = f"in the database {found.datname}" if found.datname else "for a standby server"
        return f"Process {found.pid} has an older transaction open {place}"

    _outwait(older_transaction)
    before = {table.file for table in connection.execute(_FILES, wanted)}
    connection.exec_driver_sql(f"VACUUM FULL {', '.join(_POSTGRES_TABLES)}")
    after = connection.execute(_FILES, wanted).all()
    # VACUUM succeeds even where it skips another role's table, or keeps deleted rows.
    if any(table.file in before for table in after):
        raise CorpusError(
            "Only the database's owner can rewrite its tables and statistics: connect as that role."
        )
    if any(table.stale for table in after):
        raise CorpusError(
            "The server kept them for a prepared transaction or a replication slot: end it (see "
            "pg_prepared_xacts and pg_replication_slots)."
        )


def _renew_statistics(connection: Connection) -> None:
    connection.exec_driver_sql(f"ANALYZE {', '.join(metadata.tables)}")
    # ANALYZE leaves an emptied table's samples as they were. Restating a column's type drops them.
    for name, table in metadata.tables.items():
        if not connection.scalar(select(exists().select_from(table))) and (
            changes := connection.scalars(_SAMPLED_COLUMNS, {"table": name}).all()
        ):
            connection.exec_driver_sql(f"ALTER TABLE {name} {', '.join(changes)}")


def _outwait(obstacle: Callable[[], str | None]) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while found := obstacle():
        if time.monotonic() > deadline:
            raise CorpusError(f"{found}: close it, or let it finish.")
        time.sleep(0.1)
