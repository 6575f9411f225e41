import threading

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, insert, select, text
from sqlalchemy.exc import IntegrityError

from corpus.database import SCHEMA_REVISION, Database
from corpus.database.schema import metadata, settings, sources
from corpus.errors import CorpusError


def test_migrations_make_exactly_the_models(any_db):
    with any_db.read() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == SCHEMA_REVISION


def test_a_newer_releases_database_is_refused(any_db, any_location):
    with any_db.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(CorpusError, match=r"newer release.*Upgrade"):
        Database(any_location)


def test_pseudonyms_are_stable_for_one_database_only(any_db, any_location, tmp_path):
    with Database(any_location) as again, Database(tmp_path / "other.db") as other:
        names = [db.key.pseudonym("crawl", "forumfree", "7") for db in (any_db, again, other)]
    assert names[0] == names[1] != names[2]


def test_a_reader_keeps_its_snapshot_and_blocks_no_writer(any_db):
    count = select(func.count()).select_from(sources)
    with any_db.read() as reader:
        assert reader.scalar(count) == 0
        with any_db.write() as writer:
            writer.execute(insert(sources), {"name": "new"})
        assert reader.scalar(count) == 0


def test_writers_take_turns(any_db):
    def add_next():
        for _ in range(20):
            with any_db.write() as connection:
                count = connection.scalar(select(func.count()).select_from(sources))
                connection.execute(insert(sources), {"name": str(count)})

    workers = [threading.Thread(target=add_next) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    with any_db.read() as connection:
        assert connection.scalar(select(func.count()).select_from(sources)) == 60


def test_errors_never_quote_values(db):
    with pytest.raises(IntegrityError) as failure, db.write() as connection:
        connection.execute(insert(settings), {"name": "secret", "value": "private words"})
    assert "private words" not in str(failure.value)


@pytest.mark.parametrize(
    "location",
    [
        "postgresql://ada:hunter2@/corpus?host={folder}",
        "postgresql://ada@/corpus?host={folder}&password=hunter2",
        "postgresql://ada:hunter2@localhost:port/corpus",
        "mysql://ada:hunter2@localhost/corpus",
    ],
)
def test_an_unreachable_server_is_explained_without_the_password(location, tmp_path):
    with pytest.raises(CorpusError, match="database") as failure:
        Database(location.format(folder=tmp_path))
    assert "hunter2" not in str(failure.value)


def test_a_missing_folder_or_a_file_of_another_kind_is_explained(tmp_path):
    (tmp_path / "letter.db").write_text("Dear reader, " * 100)
    for path in (tmp_path / "missing" / "corpus.db", tmp_path / "letter.db"):
        with pytest.raises(CorpusError, match=r"Cannot open.*--db"):
            Database(path)
