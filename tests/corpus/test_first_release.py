"""What version 0.1.0 wrote still opens whole, on both databases."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, insert, select

from corpus.database import Database
from corpus.database.engines import parse_location
from corpus.database.schema import labels, metadata
from corpus.documents import load_documents, whole_corpus
from corpus.exporting import Shape, export
from corpus.forgetting import forget
from corpus.labelling import apply_sheets
from corpus.selection import Selection
from tests.corpus.stored import files_under, read_only
from tests.invented import column, corpus, load, prose, read_jsonl

FOLDER = Path(__file__).parent / "first_release"
RELEASE = FOLDER / "release-1"
SURVEY = Selection(sources=("survey",), min_words=20)


def restore(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((FOLDER / "corpus.sql").read_text(encoding="utf-8"))
        connection.execute("PRAGMA journal_mode = WAL")
    return path


@pytest.fixture(scope="module")
def old_rows(tmp_path_factory):
    """Each table's rows, with those that others refer to first."""
    engine = create_engine(f"sqlite:///{restore(tmp_path_factory.mktemp('old') / 'corpus.db')}")
    tables = MetaData()
    tables.reflect(engine, only=lambda name, _: name != "alembic_version")
    with engine.connect() as connection:
        rows = {
            t.name: connection.execute(select(t)).mappings().all() for t in tables.sorted_tables
        }
    engine.dispose()
    return {name: list(map(dict, own)) for name, own in rows.items() if own}


def restore_to_postgres(url, rows):
    engine = create_engine(parse_location(url))
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "corpus.migrations:.")
        command.upgrade(config, "0002")
        tables = MetaData()
        tables.reflect(connection)
        for name, own in rows.items():
            connection.execute(insert(tables.tables[name]), own)
            if "id" in own[0]:
                connection.exec_driver_sql(f"SELECT setval('{name}_id_seq', max(id)) FROM {name}")
    engine.dispose()


@pytest.fixture
def old_db(any_location, old_rows):
    if "://" in any_location:
        restore_to_postgres(any_location, old_rows)
    else:
        restore(any_location)
    with Database(any_location, create=False) as db:
        yield db


def test_every_row_survives_the_migrations(old_db, old_rows):
    named = {True: "ironic", False: "not-ironic"}
    expected = old_rows | {"labels": [r | {"value": named[r["value"]]} for r in old_rows["labels"]]}
    with old_db.read() as connection:
        for name, rows in expected.items():
            stored = connection.execute(select(*metadata.tables[name].c[tuple(rows[0])]))
            kept = [
                row for row in map(dict, stored.mappings()) if row.get("name") != "content_version"
            ]
            assert sorted(kept, key=str) == sorted(rows, key=str)
    tweets = load_documents(old_db, Selection(sources=("tweets",)))
    assert {(d.text.endswith("che genio"), d.label) for d in tweets} == set(named.items())
    assert [bool(d.predicted_irony) for d in whole_corpus(old_db, SURVEY)] == [True] * 24


def test_the_sheet_the_manifest_and_the_erasure_still_hold(old_db, tmp_path):
    before = column(old_db, *labels.c)
    assert apply_sheets(old_db, [FOLDER / "anna.csv"]).unchanged == 6
    assert column(old_db, *labels.c) == before
    assert apply_sheets(old_db, [FOLDER / "anna.csv"], ["bruno"]).added == 6

    again = [{"author": "u12", "text": prose(1), "age": 25}]
    assert load(old_db, tmp_path, again, source="survey").dropped == {"forgotten": 1}

    gone = old_db.key.pseudonym("survey", "", "u12")
    first = json.loads((RELEASE / "manifest.json").read_bytes())["sides"]
    other_seed = Selection(sources=("survey",), min_words=20, seed=7)
    export(old_db, tmp_path / "release-2", other_seed, Shape(splits_from=RELEASE))
    for side, names in first.items():
        rows = read_jsonl(tmp_path / "release-2" / f"{side}.jsonl")
        assert {row["author"] for row in rows} == set(names) - {gone}

    copies = forget(old_db, "u0", source="survey").copies
    assert copies[0].startswith("/study/release-1 (export")


def test_the_export_passes_its_check():
    assert "nothing leaks" in corpus("check", RELEASE).stdout


def test_it_is_read_from_a_read_only_disk_through_a_copy_that_goes(tmp_path):
    disk, scratch = tmp_path / "disk", tmp_path / "scratch"
    disk.mkdir()
    scratch.mkdir()
    path = restore(disk / "corpus.db")
    before = files_under(disk)
    with read_only(disk) as run:
        result = run(
            "from corpus.commands import main; main()",
            *("stats", "--db", path, "--source", "survey", "--json"),
            TMPDIR=str(scratch),
        )
    writable = restore(tmp_path / "corpus.db")
    expected = corpus("stats", "--db", writable, "--source", "survey", "--json").stdout
    assert (result.stdout, "temporary copy" in result.stderr) == (expected, True)
    assert (files_under(disk), list(scratch.iterdir())) == (before, [])
