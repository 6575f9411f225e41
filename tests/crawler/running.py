"""Running real `scrapy` commands, forked from a process that has already done the imports."""

import multiprocessing
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from corpus.database import Database
from corpus.database.schema import POST_IS_SHOWN, authors, forums, posts
from crawler.practice.model import Kept

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "alembic.command",
        "crawler.spiders.forumfree",
        "psycopg",
        "scrapy.cmdline",
        "scrapy.core.downloader.handlers.http11",
        "scrapy.core.engine",
        "sqlalchemy.dialects.postgresql.psycopg",
        __name__,
    ]
)


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str


class Scrapy:
    """A `scrapy` command, started in `folder`."""

    def __init__(self, folder, *arguments, env=None):
        self._logs = [Path(folder) / f"{name}-{time.monotonic_ns()}" for name in ("out", "err")]
        env = {"SCRAPY_SETTINGS_MODULE": "crawler.settings", **(env or {})}
        self.process = _FORKS.Process(
            target=_execute, args=(folder, list(map(str, arguments)), env, self._logs), daemon=True
        )
        self.process.start()

    def wait(self, seconds=180):
        self.process.join(seconds)
        if self.process.is_alive():
            self.process.kill()
            raise AssertionError(f"still running after {seconds} s: {self._logs[1].read_text()}")
        outcome = Outcome(self.process.exitcode, *(log.read_text() for log in self._logs))
        assert "Traceback" not in outcome.stderr, outcome.stderr
        return outcome


def _execute(folder, arguments, env, logs):
    from scrapy.cmdline import execute

    os.chdir(folder)
    for name in ("CORPUS_DB", "CORPUS_CONTACT", "http_proxy", "https_proxy"):
        os.environ.pop(name, None)
    os.environ.update(env)
    for stream, log in zip((sys.stdout, sys.stderr), logs, strict=True):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), stream.fileno())
    execute(["scrapy", *arguments])


class Outcomes:
    """What crawls of `served` have stored and asked for."""

    def kept(self):
        """The posts that may leave the database, in the form of `Network.expected`."""
        names = self.names()
        columns = forums.c.address, authors.c.user_id, posts.c.posted_at, posts.c.age_min
        rows = self.query(
            select(*columns, authors.c.gender, posts.c.text)
            .join_from(posts, authors)
            .join(forums, forums.c.id == posts.c.forum_id)
            .where(~authors.c.withdrawn, POST_IS_SHOWN)
        )
        return sorted(
            Kept(names[address], int(user), at, age, gender, " ".join(text.split()))
            for address, user, at, age, gender, text in rows
        )

    def is_right(self, **rules):
        expected = self.served.network.expected(**rules)
        assert expected
        assert self.kept() == expected
        return True

    def asked(self, kind):
        return [ask for ask in self.served.log if ask.kind is kind]


class Crawler(Outcomes):
    """Crawls of one practice network into one database."""

    def __init__(self, served, folder, location=None):
        self.served = served
        self.folder = folder
        self.location = location or str(folder / "corpus.db")

    def start(self, *extra, delay=0, env=None, **options):
        if "directory" not in options:
            options.setdefault("forums", ",".join(self.served.addresses.values()))
        given = [f"{name}={value}" for name, value in options.items() if value is not None]
        arguments = [part for option in given for part in ("-a", option)]
        pace = [] if delay is None else ["-s", f"DOWNLOAD_DELAY={delay}"]
        command = "crawl", "forumfree", "--db", self.location, *pace, *arguments, *extra
        return Scrapy(self.folder, *command, env=env)

    def __call__(self, *extra, status=0, **options):
        """Crawl to the end. The network's log then holds this run's requests."""
        self.served.log.clear()
        outcome = self.start(*extra, **options).wait()
        assert outcome.status == status, outcome
        return outcome

    def query(self, statement):
        with Database(self.location) as db, db.read() as connection:
            return connection.execute(statement).all()

    def execute(self, statement):
        with Database(self.location) as db, db.write() as connection:
            connection.execute(statement)

    def names(self):
        return {address: forum.name for forum, address in self.served.addresses.items()}


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.002)
