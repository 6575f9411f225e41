"""Adding rows to `posts`, by the fastest way that each database has."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter

from sqlalchemy import Connection, func, insert, select

from ..database import batches
from ..database.schema import labels, posts
from ..database.sources import IMPORTED
from .crawled import Row

_COLUMNS = (
    *("author_id", "forum_id", "position", "age_min", "age_max"),
    *("lang", "words", "text_hash", "text"),
)
_OF_A_CRAWL = ("platform_id", "thread_id")  # sqlite3 is slow to bind None.
_ROWS_A_STATEMENT = 50


def store(connection: Connection, rows: Sequence[Row]) -> None:
    """Insert the posts, and the `labels` that each row carries."""
    if not rows:
        return
    has_labels = any(row["labels"] for row in rows)
    last_id = has_labels and connection.scalar(select(func.max(posts.c.id)))
    columns = _COLUMNS + (() if all(row["position"] for row in rows) else _OF_A_CRAWL)
    cells = itemgetter(*columns)
    values = [cells(row) + _moment(row["posted_at"]) for row in rows]
    write = _insert if connection.dialect.name == "sqlite" else _copy
    write(connection, f"posts ({', '.join(columns)}, posted_at)", values)
    if has_labels:
        # Writers take turns, so the new ids are those of these rows, in their order.
        ids = select(posts.c.id).where(posts.c.id > (last_id or 0)).order_by(posts.c.id)
        given = [
            {"author_id": row["author_id"], "post_id": post_id, "task": name, "value": value}
            for row, post_id in zip(rows, connection.scalars(ids), strict=True)
            for name, value in row["labels"].items()
        ]
        connection.execute(insert(labels).values(given_by=IMPORTED), given)


@lru_cache(maxsize=1 << 14)
def _moment(moment: datetime | None) -> tuple[str | None]:
    """As SQLAlchemy writes it in SQLite, where dates are compared as text."""
    return (moment.replace(tzinfo=None).isoformat(" ", "microseconds") if moment else None,)


def _insert(connection: Connection, table: str, values: Sequence[Sequence[object]]) -> None:
    marks = f"({', '.join('?' * len(values[0]))})"
    for size, parts in groupby(batches(values, _ROWS_A_STATEMENT), len):
        statement = f"INSERT INTO {table} VALUES {', '.join([marks] * size)}"
        connection.exec_driver_sql(statement, [tuple(chain(*part)) for part in parts])


def _copy(connection: Connection, table: str, values: Sequence[Sequence[object]]) -> None:
    from psycopg import Error
    from sqlalchemy.exc import DBAPIError

    driver = connection.connection.driver_connection
    assert driver
    try:
        with driver.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in values:
                copy.write_row(row)
    except Error as error:  # Callers know SQLAlchemy's errors.
        raise DBAPIError.instance(None, None, error, Error) from None
