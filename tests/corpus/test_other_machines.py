"""Old libraries, other encodings, wrong paths and read-only disks."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from sqlalchemy import create_engine, func, insert, inspect, make_url, select

from corpus.compute import cache
from corpus.database import SCHEMA_REVISION, Database, files
from corpus.database.engines import parse_location
from corpus.database.schema import sources
from corpus.errors import CorpusError
from tests.corpus.stored import files_under, read_only
from tests.invented import corpus, load, people

COUNT_AND_EXPORT = """
import sys
from corpus.commands import main
from corpus.database import Database
with Database(sys.argv[1], create=False) as db, db.read() as connection:
    print(connection.exec_driver_sql("SELECT count(*) FROM posts").scalar())
main(["export", "--db", sys.argv[1], "--out", sys.argv[2]])
"""


def test_an_old_sqlite_is_named_before_anything_is_created(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(CorpusError, match=r"needs 3\.35 or later.*PostgreSQL"):
        Database(tmp_path / "corpus.db")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_postgresql_in_another_encoding_is_refused(postgres_url, encoding):
    name = f"{make_url(postgres_url).database}_{encoding.lower()}"
    admin = create_engine(postgres_url, isolation_level="AUTOCOMMIT")
    with admin.connect() as connection:
        connection.exec_driver_sql(
            f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
        )
        try:
            with pytest.raises(CorpusError, match=f"encoding {encoding}.*createdb --encoding UTF8"):
                Database(make_url(postgres_url).set(database=name).render_as_string(False))
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name}")
    admin.dispose()


@pytest.mark.parametrize("revision", ["3f2a9c1b7e44", "0001", SCHEMA_REVISION])
def test_another_programs_alembic_table_is_no_release_of_ours(any_location, revision):
    engine = create_engine(parse_location(any_location))
    with engine.begin() as connection:
        connection.exec_driver_sql(
            f"CREATE TABLE alembic_version AS SELECT '{revision}' version_num"
        )
        connection.exec_driver_sql("CREATE TABLE posts (title text)")
    with pytest.raises(CorpusError, match="another program"):
        Database(any_location)
    assert sorted(inspect(engine).get_table_names()) == ["alembic_version", "posts"]
    engine.dispose()


def test_another_programs_file_keeps_every_byte(tmp_path):
    with closing(sqlite3.connect(tmp_path / "notes.db")) as other:
        other.execute("CREATE TABLE notes (line)")
    before = files_under(tmp_path)
    with pytest.raises(CorpusError, match="another program"):
        Database(tmp_path / "notes.db")
    assert files_under(tmp_path) == before


@pytest.mark.parametrize(
    "command",
    [
        "stats",
        "report",
        "tag-topics",
        "export",
        "label sample",
        "forget a0123456789abcdef",
        "keywords --by age",
        "freq ciao --by age",
        "concordance ciao",
    ],
)
def test_a_mistyped_database_is_not_created(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = corpus(*command.split(), "--db", "corpsu.db")
    assert (result.exit_code, "no database at corpsu.db" in result.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []


def test_an_empty_database_on_a_server_gets_no_tables(postgres_url):
    for _ in range(2):
        assert "is empty" in corpus("export", "--db", postgres_url).stderr


def test_the_database_and_the_cache_are_for_their_owner_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("CORPUS_CACHE", str(tmp_path))
    mask = os.umask(0o022)
    try:
        with Database(tmp_path / "corpus.db"):
            cache.cached("test", ["ciao"], lambda _: [b"ciao"], description="", job_characters=9)
            modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    finally:
        os.umask(mask)
    names = ("corpus.db", "corpus.db-wal", "corpus.db-shm", "cache.db")
    assert modes == dict.fromkeys(names, 0o600)


@pytest.mark.parametrize("beside", [(), ("-wal",), ("-wal", "-shm")])
def test_a_read_only_database_is_read_whole_and_releases_nothing_unrecorded(tmp_path, beside):
    disk = tmp_path / "a disk #1?"
    disk.mkdir()
    with Database(tmp_path / "corpus.db") as db:
        load(db, tmp_path, people(5))
        if not beside:
            db.close()
        for ending in ("", *beside):
            shutil.copy(tmp_path / f"corpus.db{ending}", disk)
    before = files_under(disk)
    with read_only(disk) as run:
        result = run(COUNT_AND_EXPORT, disk / "corpus.db", tmp_path / "out")
    assert (result.stdout, result.returncode) == ("30\n", 1)
    assert "`corpus forget` would miss that copy. Copy the database" in result.stderr
    assert (files_under(disk), (tmp_path / "out").exists()) == (before, False)


def test_a_file_that_its_owner_changes_under_an_unlocked_reader_is_noticed(tmp_path, monkeypatch):
    Database(tmp_path / "corpus.db").close()
    with monkeypatch.context() as patch:
        patch.setattr(files.os, "access", lambda *_: False)
        reader = Database(tmp_path / "corpus.db")
    with Database(tmp_path / "corpus.db") as owner, owner.write() as connection:
        connection.execute(insert(sources), {"name": "new"})
    with reader, pytest.raises(CorpusError, match="changed while"), reader.read() as connection:
        connection.scalar(select(func.count()).select_from(sources))
