"""A query in DuckDB: a scan of the exported text, already loaded into a database of its own."""

import json
import re
import sys

import duckdb

LOAD = "CREATE TABLE posts AS SELECT author, age_class, text FROM read_json(?)"
COUNT = """
SELECT age_class, sum(len(regexp_extract_all(text, ?)))::BIGINT FROM posts
WHERE age_class IS NOT NULL GROUP BY age_class
"""


def load(database: str, export: str) -> None:
    with duckdb.connect(database) as connection:
        connection.execute(LOAD, [export])


def count(database: str, phrase: str) -> dict[str, int]:
    pattern = r"(?i)\b" + r"\s+".join(map(re.escape, phrase.split())) + r"\b"
    with duckdb.connect(database, read_only=True) as connection:
        return dict(connection.execute(COUNT, [pattern]).fetchall())


if __name__ == "__main__":
    print(json.dumps(count(*sys.argv[1:])))
