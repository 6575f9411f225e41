"""What an index depends on, found out without SQLAlchemy."""

import os
import re
import sqlite3
import zlib
from contextlib import closing
from functools import cache
from pathlib import Path

# Triggers renew it whenever a table that documents are built from changes.
CONTENT_VERSION = "SELECT value FROM settings WHERE name = 'content_version'"
_PACKAGE = Path(__file__).parents[2]
_CODE = ("masking", "documents", "text", "database", "queries/index")


@cache
def code_version() -> int:
    """A checksum of the code that decides what an index holds, the masker's included."""
    checksum = 0
    for folder in _CODE:
        for path in sorted((_PACKAGE / folder).rglob("*")):
            if path.suffix != ".pyc" and path.is_file():
                checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum


def peek_content_version(location: str | Path | None) -> str | None:
    """None if anything is amiss. `Database` then migrates it, or says what is wrong."""
    location = str(location or os.environ.get("CORPUS_DB") or "corpus.db")
    if postgres := re.fullmatch(r"postgres(?:ql)?(?:\+\w+)?(://.*)", location):
        return _from_postgres(f"postgresql{postgres[1]}")
    path = Path(location.removeprefix("sqlite:///")).expanduser().absolute()
    if not os.access(path, os.W_OK):  # Missing, or read-only: that takes more care.
        return None
    try:
        with closing(sqlite3.connect(path)) as connection:
            row = connection.execute(CONTENT_VERSION).fetchone()
    except sqlite3.Error:
        return None
    return str(row[0]) if row else None


def _from_postgres(url: str) -> str | None:
    import psycopg

    try:
        with psycopg.connect(url, connect_timeout=10) as connection:
            row = connection.execute(CONTENT_VERSION).fetchone()
    except psycopg.Error:
        return None
    return str(row[0]) if row else None
