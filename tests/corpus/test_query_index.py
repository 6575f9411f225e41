"""The index follows the database, and looks after itself."""

import shutil
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event

from corpus.database import Database
from corpus.documents import whole_corpus
from corpus.exporting import Shape, export
from corpus.forgetting import forget
from corpus.queries import clear_indexes, concordance
from corpus.queries.index import building, store
from corpus.selection import Selection
from tests.invented import load, people

ROWS = [row | {"text": row["text"] + " zorblax"} for row in people(6, posts=2)]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CORPUS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "queries"


@pytest.fixture
def builds(monkeypatch):
    """The sources of each index built."""
    made, build = [], building.build
    monkeypatch.setattr(building, "build", lambda *a: (made.append(a[1].sources), build(*a)))
    return made


def total(db, **options):
    return concordance(db, "zorblax", **options).total


def test_it_follows_every_change_even_in_plain_sql(any_db, any_location, tmp_path, cache):
    def after(statement):
        with any_db.engine.begin() as connection:
            connection.exec_driver_sql(statement)
        return concordance(any_location, "zorblax")

    load(any_db, tmp_path, ROWS[:10])
    assert total(any_location) == 10
    load(any_db, tmp_path, ROWS)
    assert total(any_location) == 12
    assert after("UPDATE authors SET withdrawn = true WHERE user_id = 'u5'").total == 10
    missing = "INSERT INTO missing_posts (post_id, missed_at) VALUES (1, '2020-01-01')"
    assert after(missing).total == 9
    assert after("DELETE FROM missing_posts").total == 10
    assert after("UPDATE posts SET text = 'altro' WHERE id = 2").total == 9
    assert after("DELETE FROM posts WHERE id = 3").total == 8
    assert after("UPDATE forums SET topic = 'boats'").lines[0].fields["topic"] == "boats"
    born = after("UPDATE authors SET birth_date = '1987-03-04'").lines[0].fields
    assert born["cohort"] == "1980s"
    label = "INSERT INTO labels (author_id, task, value, given_by) VALUES (1, 'r', 'x', 'import')"
    assert "r" in after(label).fields
    load(any_db, tmp_path, [{"author": "Zorblax", "text": "eccomi"}], source="other")
    assert total(any_location, sources=["study"]) == 0
    assert len(list(cache.glob("*/"))) == 1


def test_every_table_that_documents_read_is_watched(db, tmp_path):
    load(db, tmp_path, ROWS)
    read = set()

    def note(action, table, *_):
        if action == sqlite3.SQLITE_READ:
            read.add(table)
        return sqlite3.SQLITE_OK

    event.listen(db.engine, "checkout", lambda connection, *_: connection.set_authorizer(note))
    list(whole_corpus(db, Selection()))
    unused = {"predictions", "settings"}
    wanted = {f"{t}_{change}" for t in read - unused for change in ("insert", "update", "delete")}
    with closing(sqlite3.connect(str(db))) as connection:
        triggers = connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        assert {"posts_insert"} <= wanted <= {name for (name,) in triggers}


def test_it_is_prepared_once_until_the_code_changes(any_db, tmp_path, builds, monkeypatch):
    load(any_db, tmp_path, ROWS)
    total(any_db, sources=["study"])
    export(any_db, tmp_path / "out", Selection(), Shape(split="none", unit="post"))
    total(any_db, age_classes="2-class", lang="all")
    assert builds == [("study",)]
    monkeypatch.setattr(store, "code_version", lambda: 0)
    total(any_db)
    assert len(builds) == 2


def test_a_replaced_file_is_noticed(tmp_path):
    for name, rows in (("a.db", ROWS[:2]), ("b.db", ROWS[2:8])):
        with Database(tmp_path / name) as db:
            load(db, tmp_path, rows)
    assert total(tmp_path / "a.db") == 2
    shutil.copyfile(tmp_path / "b.db", tmp_path / "a.db")
    assert total(tmp_path / "a.db") == 6


def test_it_is_private_and_forget_erases_it(db, tmp_path, cache):
    load(db, tmp_path, ROWS)
    author = concordance(db, "zorblax").lines[0].author

    def holds_them():
        return any(author.encode() in p.read_bytes() for p in cache.rglob("*") if p.is_file())

    assert holds_them()
    assert {stat.S_IMODE(p.stat().st_mode) for p in (cache, *cache.rglob("*"))} == {0o600, 0o700}
    forget(db, author)
    assert not holds_them()
    assert total(db) == 10


def test_one_that_is_being_prepared_does_not_outlive_a_forget(db, tmp_path, monkeypatch):
    load(db, tmp_path, ROWS)
    write, waiting = building.write_positions, ["u0"]

    def forget_meanwhile(*arguments):
        if waiting:
            forget(db, waiting.pop(), source="study")
        write(*arguments)

    monkeypatch.setattr(building, "write_positions", forget_meanwhile)
    assert total(db) == 10


def test_two_commands_at_once_prepare_it_once(db, tmp_path, builds):
    load(db, tmp_path, ROWS)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(total, [str(db)] * 3)) == [12] * 3
    assert len(builds) == 1


def test_what_a_kill_or_a_full_disk_left_is_replaced(db, tmp_path, cache):
    load(db, tmp_path, ROWS)
    total(db)
    (folder,) = cache.glob("*/")
    shutil.copytree(folder, cache / "draft")
    (folder / "positions").write_bytes(b"")
    assert total(db) == 12
    assert list(cache.glob("*/")) == [folder]


def test_indexes_do_not_pile_up(db, tmp_path, cache, monkeypatch):
    monkeypatch.setattr(store, "MOST_KEPT", 2)
    with Database(tmp_path / "gone.db") as gone:
        load(gone, tmp_path, ROWS)
        total(gone)
    (tmp_path / "gone.db").unlink()
    for source in "abc":
        load(db, tmp_path, ROWS, source=source)
    kept = []
    for source in "abc":
        total(db, sources=[source])
        kept.append(len(list(cache.glob("*/"))))
    assert kept == [1, 2, 2]
    clear_indexes()
    assert not list(cache.glob("*/"))


def test_a_query_loads_no_heavy_library(any_db, any_location, tmp_path):
    load(any_db, tmp_path, ROWS)
    total(any_db)
    script = (
        "import sys, corpus.commands as c\n"
        "for name in 'freq', 'concordance':\n"
        "    c.main([name, 'di', '--db', sys.argv[1]], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, any_location], text=True)
    assert not {"sqlalchemy", "scipy", "matplotlib"} & set(loaded.split())
