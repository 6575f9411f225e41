"""Loading JSON Lines into a DuckDB file, as they are."""

import sys

import duckdb


def main(path: str, database: str) -> None:
    with duckdb.connect(database) as connection:
        connection.execute("CREATE TABLE posts AS SELECT * FROM read_json(?)", [path])


if __name__ == "__main__":
    main(*sys.argv[1:])
