"""Costly results for texts, kept on disk and shared by every database and process."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from ..database import batches
from ..database.files import create_private
from ..errors import CorpusError
from .folder import cache_folder
from .parallel import spread

_WAIT_SECONDS = 120
_MOST_PARAMETERS = 999  # in SQLite before 3.32, which serves here though not for a corpus


def cache_file() -> Path:
    return cache_folder() / "cache.db"


def cached(
    kind: str,
    texts: Sequence[str],
    compute: Callable[[list[str]], list[bytes]],
    *,
    description: str,
    job_characters: int,
    processes_from: int | None = None,
) -> list[bytes]:
    """One result for each text. `kind` names all that a result depends on, the text aside.

    `compute` gets the distinct texts not yet known, in jobs of about `job_characters`, each saved
    as it ends. Local processes are started once there are `processes_from` jobs.
    """
    keys = {text: _key(kind, text) for text in texts}
    with _open() as connection:
        generation = _generation(connection)
        known = _read(connection, list(keys.values()))
    jobs = _jobs([text for text, key in keys.items() if key not in known], job_characters)
    processes = processes_from is not None and len(jobs) >= processes_from
    if jobs:
        results = spread(compute, jobs, description, processes=processes)
        for job, values in zip(jobs, results, strict=True):
            fresh = {keys[text]: value for text, value in zip(job, values, strict=True)}
            _save(fresh, generation)
            known.update(fresh)
    return [known[keys[text]] for text in texts]


def clear() -> None:
    """Erase every result, overwriting the pages that held it."""
    if not cache_file().exists():
        return
    with _open() as connection:
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("BEGIN EXCLUSIVE")
        connection.execute("DELETE FROM results")
        connection.execute(f"PRAGMA user_version = {_generation(connection) + 1}")
        connection.execute("COMMIT")
        connection.execute("VACUUM")


@contextmanager
def _open() -> Iterator[sqlite3.Connection]:
    path = cache_file()
    try:
        # A parse spells out its text, so the folder is for its owner alone.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        create_private(path)
        with closing(
            sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
        ) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value BLOB)")
            yield connection
    except (OSError, sqlite3.Error) as error:
        raise CorpusError(
            f"Cannot use the cache {path}: {error}. Delete that file (it is rebuilt as needed), "
            "free some space, or name a writable folder in CORPUS_CACHE."
        ) from None


def _key(kind: str, text: str) -> bytes:
    return hashlib.blake2b(f"{kind}\0{text}".encode(errors="replace"), digest_size=16).digest()


def _generation(connection: sqlite3.Connection) -> int:
    """How many times the cache has been cleared."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _read(connection: sqlite3.Connection, keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    for batch in batches(keys, _MOST_PARAMETERS):
        marks = ",".join("?" * len(batch))
        found.update(
            connection.execute(f"SELECT key, value FROM results WHERE key IN ({marks})", batch)
        )
    return found


def _save(results: dict[bytes, bytes], generation: int) -> None:
    with _open() as connection:
        connection.execute("BEGIN IMMEDIATE")
        # Work begun before a clearing may hold the text of the person who was forgotten.
        if _generation(connection) == generation:
            connection.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", results.items())
        connection.execute("COMMIT")


def _jobs(texts: list[str], characters: int) -> list[list[str]]:
    """Groups of texts of like length, which models batch best."""
    jobs: list[list[str]] = []
    room = 0
    for text in sorted(texts, key=len):
        if room <= 0:
            jobs.append([])
            room = characters
        jobs[-1].append(text)
        room -= len(text)
    return jobs
