"""Moving SQLite's log into the database file as a crawl goes, so that a copy has the posts."""

from time import monotonic

from corpus.database import Database

_MOST_SHARE_OF_TIME = 0.02


class Checkpoints:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._due = monotonic()

    def make_if_due(self) -> None:
        """At the default pace that is after every page. It waits for no other program."""
        if self._db.is_sqlite and (began := monotonic()) >= self._due:
            with self._db.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            self._due = began + (monotonic() - began) / _MOST_SHARE_OF_TIME
