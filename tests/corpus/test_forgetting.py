from pathlib import Path

import pytest
from sqlalchemy import select, text

from corpus.compute import cache
from corpus.database.schema import posts
from corpus.errors import CorpusError
from corpus.exporting import Shape, export
from corpus.forgetting import forget, purging
from corpus.forgetting.releases import record_release
from corpus.importing import import_files
from corpus.selection import Selection
from tests.invented import column, corpus, load, people, prose

SECRET = "parolasegretissima"
ROWS = [*people(5), {"author": "zeta9", "text": f"{SECRET} {prose(1, 250)}", "age": 33}]


def stored_bytes(db):
    if db.is_sqlite:
        path = Path(db.url.database)
        return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    with db.read() as connection:
        connection.execute(text("CHECKPOINT"))
        return connection.scalar(text("SELECT pg_read_binary_file(pg_relation_filepath('posts'))"))


def test_a_person_is_erased_from_disk_and_stays_out(any_db, tmp_path):
    load(any_db, tmp_path, ROWS)
    export(any_db, tmp_path / "release", Selection(), Shape(split="none"))
    cache.cached(
        "test",
        [SECRET],
        lambda texts: [t.encode() for t in texts],
        description="",
        job_characters=100,
    )
    assert SECRET.encode() in stored_bytes(any_db)

    erasure = forget(any_db, "zeta9", source="study")

    assert (erasure.posts, len(column(any_db, posts.c.id))) == (1, 30)
    assert [str(tmp_path / "release") in copy for copy in erasure.copies] == [True]
    assert SECRET.encode() not in stored_bytes(any_db) + cache.cache_file().read_bytes()
    assert load(any_db, tmp_path, ROWS).dropped["forgotten"] == 1
    assert import_files(any_db, [tmp_path / "release"]).dropped == {"forgotten": 1}


def test_it_fails_while_the_old_pages_are_read_and_finishes_later(any_db, tmp_path, monkeypatch):
    monkeypatch.setattr(purging, "WAIT_SECONDS", 0)
    load(any_db, tmp_path, ROWS)
    with any_db.read() as reader:
        reader.execute(select(posts)).all()
        with pytest.raises(CorpusError, match=r"not yet overwritten.*corpus forget a"):
            forget(any_db, "zeta9", source="study")
    monkeypatch.undo()
    forget(any_db, any_db.key.pseudonym("study", "", "zeta9"))
    assert SECRET.encode() not in stored_bytes(any_db)


def test_a_person_goes_from_an_export_that_was_imported_again(db, tmp_path):
    load(db, tmp_path, ROWS)
    export(db, tmp_path / "release", Selection(), Shape(split="none"))
    import_files(db, [tmp_path / "release"])
    assert forget(db, "zeta9", source="study").posts == 2
    assert SECRET.encode() not in stored_bytes(db)


def test_work_that_read_the_person_before_cannot_be_released(any_db, tmp_path):
    load(any_db, tmp_path, ROWS)
    erasure = forget(any_db, "zeta9", source="study")
    with pytest.raises(CorpusError, match="forgotten while"):
        record_release(any_db, "model", tmp_path / "age.model", [erasure.pseudonym])


@pytest.mark.parametrize(
    "person", ["a0123456789abcdef", "mario", "https://a.forumfree.it/?act=Profile&MID=1"]
)
def test_an_unknown_person_is_never_reported_as_erased(db, person):
    result = corpus("forget", person, "--db", db)
    assert (result.exit_code, result.stdout) == (1, "")
