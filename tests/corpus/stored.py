"""Looking at a database as someone with its disk would, and as someone who may only read it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import text

from tests.conftest import unavailable

_POSTGRES_FILES = text("""
    SELECT pg_read_binary_file(folder || name, 0, 100000000, true)
    FROM pg_database, concat('base/', oid, '/') AS folder, pg_ls_dir(folder) AS name
    WHERE datname = current_database()
""")


def stored_bytes(db):
    """All of the database's files, with its indexes and the planner's statistics."""
    if db.is_sqlite:
        path = Path(db.url.database)
        files = path.parent.glob(f"{path.name}*")
        # Closing the file in this process would release SQLite's locks on it.
        return subprocess.check_output(["cat", *files])
    with db.read() as connection:
        connection.execute(text("CHECKPOINT"))
        return b"".join(filter(None, connection.scalars(_POSTGRES_FILES)))


def files_under(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@contextmanager
def read_only(folder):
    """Make `folder` read-only. Yield a function that runs Python, obeying that even as root."""
    command = [sys.executable, "-c"]
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            unavailable("setpriv, to obey file modes as root")
        command = ["setpriv", "--bounding-set", "-dac_override", *command]

    def run(script, *arguments, **environment):
        words = [*command, script, *map(str, arguments)]
        return subprocess.run(words, capture_output=True, text=True, env=os.environ | environment)

    for path in folder.iterdir():
        path.chmod(0o444)
    folder.chmod(0o555)
    try:
        yield run
    finally:
        folder.chmod(0o755)
