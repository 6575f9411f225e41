"""DuckDB draws a document for each author. It neither masks, de-duplicates nor checks."""

import sqlite3
import sys
from contextlib import closing

import duckdb

_DRAW = """
COPY (
    WITH adults AS (
        SELECT *, age // 10 * 10 AS age_class FROM read_parquet($posts) WHERE age BETWEEN 20 AND 69
    ), largest AS (
        SELECT author_id, age_class, topic FROM adults
        GROUP BY author_id, age_class, topic HAVING sum(words) >= 200
        QUALIFY row_number() OVER (PARTITION BY author_id ORDER BY sum(words) DESC) = 1
    ), drawn AS (
        SELECT id FROM adults JOIN largest USING (author_id, age_class, topic)
        QUALIFY sum(words) OVER (PARTITION BY author_id ORDER BY hash(id)) - words <= 1000
    )
    SELECT author_id, age_class, topic, string_agg(text, chr(10) || chr(10)) AS text
    FROM adults JOIN drawn USING (id) GROUP BY ALL
) TO $out (FORMAT json)
"""


def prepare(database: str, parquet: str) -> None:
    """Copy the posts to Parquet, which DuckDB reads fastest. This is not timed."""
    import pyarrow
    import pyarrow.parquet

    types = {"id": "int64", "author_id": "int64", "age": "int16", "words": "int32"}
    schema = pyarrow.schema(types | {"topic": "string", "text": "string"})
    with (
        closing(sqlite3.connect(database)) as connection,
        pyarrow.parquet.ParquetWriter(parquet, schema) as writer,
    ):
        rows = connection.execute(
            "SELECT posts.id, author_id, age_min, words, topic, text "
            "FROM posts JOIN forums ON forums.id = forum_id"
        )
        while some := rows.fetchmany(100_000):
            writer.write_table(pyarrow.table(list(zip(*some, strict=True)), schema))


if __name__ == "__main__":
    duckdb.execute(_DRAW, {"posts": sys.argv[1], "out": sys.argv[2]})
