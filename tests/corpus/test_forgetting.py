import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from random import Random

import pytest
from sqlalchemy import create_engine, insert, make_url, select, text, update

from corpus.compute import cache
from corpus.compute.folder import cache_folder
from corpus.database import Database
from corpus.database.schema import authors, forums, labels, posts, predictions
from corpus.errors import CorpusError
from corpus.exporting import Shape, export
from corpus.forgetting import erasing, forget, purging
from corpus.forgetting.releases import begin_release, record_release
from corpus.importing import import_files
from corpus.labelling import sample_sheet
from corpus.output.staging import staged
from corpus.queries import concordance
from corpus.selection import Selection
from tests.corpus.stored import files_under, stored_bytes
from tests.invented import column, corpus, load, prose

SECRET = "parolasegretissima"
# Short, so that PostgreSQL neither compresses it nor leaves it out of its statistics.
THEIRS = {"author": "zeta9", "text": f"{SECRET} e basta", "age": 33, "topic": "cars"}
OTHERS = [{"author": f"u{n}", "text": prose(n, 5), "age": 25} for n in range(3)]
EVERY_POST = Shape(split="none", unit="post")
KILLED_EXPORT = """
import os, signal, sys
from corpus.commands import main
from corpus.exporting import run
run.write_statement = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main(["export", "--split", "none", "--unit", "post", "--db", sys.argv[1], "--out", sys.argv[2]])
"""


@pytest.fixture
def study(any_db, tmp_path):
    """With the person's text in the planner's statistics too, where there are any."""
    load(any_db, tmp_path, [*OTHERS, THEIRS])
    if not any_db.is_sqlite:
        with any_db.write() as connection:
            connection.execute(text("ANALYZE posts, authors"))
            assert SECRET in str(connection.execute(text("SELECT * FROM pg_stats")).all())
    assert is_on_disk(any_db)
    return any_db


postgresql_only = pytest.mark.parametrize("any_location", ["postgresql"], indirect=True)


def is_on_disk(db):
    stored = stored_bytes(db)
    return SECRET.encode() in stored or b"zeta9" in stored


def cached_bytes():
    return b"".join(files_under(cache_folder()).values())


def test_a_person_is_erased_from_disk_and_stays_out(study, tmp_path):
    export(study, tmp_path / "release", Selection(), EVERY_POST)
    sample_sheet(study, tmp_path / "sheet.csv", lang="all")
    record_release(
        study, "model", tmp_path / "others.model", column(study, authors.c.pseudonym)[:3]
    )
    about = {"author_id": 4, "post_id": 4, "task": "irony"}
    with study.write() as connection:
        connection.execute(insert(labels), about | {"value": SECRET, "given_by": "anna"})
        connection.execute(insert(predictions), about | {"score": 1, "model": SECRET})
        connection.execute(update(forums).values(evidence=[SECRET]))

    erasure = forget(study, "zeta9", source="study")

    assert (erasure.posts, column(study, posts.c.text)) == (1, [row["text"] for row in OTHERS])
    assert [Path(copy.split()[0]).name for copy in erasure.copies] == ["release", "sheet.csv"]
    assert not is_on_disk(study)
    assert load(study, tmp_path, [*OTHERS, THEIRS]).dropped["forgotten"] == 1
    assert import_files(study, [tmp_path / "release"]).dropped == {"forgotten": 1}
    assert not is_on_disk(study)


def test_the_cache_and_the_query_index_lose_them_too(study):
    cache.cached("test", ["a"], lambda _: [SECRET.encode()], description="", job_characters=9)
    assert concordance(study, SECRET).total == 1
    assert cached_bytes().count(SECRET.encode()) >= 2
    forget(study, "zeta9", source="study")
    assert SECRET.encode() not in cached_bytes()


@postgresql_only
def test_the_files_of_the_statistics_lose_their_samples(any_db, tmp_path):
    # Noise, so that the samples fill pages of their own and are not compressed.
    noise = [Random(n).randbytes(200).hex() for n in range(60)]
    load(any_db, tmp_path, [*OTHERS, *(THEIRS | {"text": post} for post in noise)])
    with any_db.write() as connection:
        connection.execute(text("ANALYZE posts"))
    assert sum(stored_bytes(any_db).count(post.encode()) for post in noise[:3]) > 3
    forget(any_db, "zeta9", source="study")
    stored = stored_bytes(any_db)
    assert [post for post in noise if post.encode() in stored] == []


@postgresql_only
def test_the_last_person_leaves_no_sample_in_the_statistics(study):
    for row in (*OTHERS, THEIRS):
        with study.write() as connection:
            erasing._erase(study, connection, study.key.pseudonym("study", "", row["author"]))
    forget(study, "zeta9", source="study")
    assert not is_on_disk(study)


def test_it_fails_while_the_old_pages_are_read_and_finishes_later(study, monkeypatch):
    monkeypatch.setattr(purging, "WAIT_SECONDS", 0)
    with study.read() as reader:
        reader.execute(select(posts)).all()
        with pytest.raises(CorpusError, match=r"not yet overwritten.*corpus forget a"):
            forget(study, "zeta9", source="study")
    assert is_on_disk(study)
    monkeypatch.undo()
    forget(study, study.key.pseudonym("study", "", "zeta9"))
    assert not is_on_disk(study)


@pytest.fixture
def other_database(postgres_url):
    engine = create_engine(make_url(postgres_url).set(database="postgres"))
    with engine.connect() as connection:
        yield connection
    engine.dispose()


@postgresql_only
def test_a_short_write_in_another_database_is_waited_for(study, other_database):
    other_database.execute(text("SELECT txid_current()"))
    ending = threading.Timer(1, other_database.rollback)
    ending.start()
    forget(study, "zeta9", source="study")
    assert not is_on_disk(study)
    ending.join()


@postgresql_only
@pytest.mark.parametrize("is_seen", [True, False], ids=["seen", "unseen, as a prepared one is"])
def test_a_lasting_write_in_another_database_fails_it(study, other_database, monkeypatch, is_seen):
    monkeypatch.setattr(purging, "WAIT_SECONDS", 0)
    if not is_seen:
        monkeypatch.setattr(purging, "_outwait", lambda _: None)
    other_database.execute(text("SELECT txid_current()"))
    with pytest.raises(CorpusError, match="older transaction" if is_seen else "server kept them"):
        forget(study, "zeta9", source="study")
    other_database.rollback()
    assert is_on_disk(study)


@postgresql_only
def test_a_role_that_cannot_rewrite_the_tables_is_told(study, any_location):
    limited = make_url(any_location).update_query_dict({"options": "-c role=pg_write_all_data"})
    with study.write() as connection:
        connection.execute(text("GRANT SELECT ON ALL TABLES IN SCHEMA public TO pg_write_all_data"))
    result = corpus("forget", "zeta9", "--source", "study", "--db", limited.render_as_string(False))
    assert (result.exit_code, "database's owner" in result.stderr) == (1, True)


def test_after_ctrl_c_the_rerun_names_the_same_copies(study, any_location, tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    export(study, tmp_path / "release", Selection(), EVERY_POST)
    command = ("forget", "zeta9", "--source", "study", "--db", any_location)
    with monkeypatch.context() as patch:
        patch.setattr(erasing, "purge", interrupt)
        assert corpus(*command).exit_code == 130
    shown = corpus(*command).stdout
    assert f"{tmp_path / 'release'} (export" in shown
    assert "erased earlier" in shown
    assert not is_on_disk(study)


def test_a_killed_exports_text_is_in_sight_and_goes(study, any_location, tmp_path):
    folder = tmp_path / "releases"
    killed = subprocess.run([sys.executable, "-c", KILLED_EXPORT, any_location, folder / "first"])
    (draft,) = folder.iterdir()
    left = files_under(draft)
    assert (killed.returncode, draft.name[:17]) == (-signal.SIGKILL, "first.unfinished-")
    assert SECRET.encode() in b"".join(left.values())

    twin = shutil.copytree(draft, tmp_path / "second.unfinished-1")
    export(study, tmp_path / "second", Selection(), EVERY_POST)
    assert (twin.exists(), draft.exists()) == (False, True)
    forget(study, "zeta9", source="study")
    assert list(folder.iterdir()) == []


def test_a_running_commands_draft_is_named_and_cannot_be_released(study, tmp_path):
    out = tmp_path / "age.model"
    begin_release(study, out)
    with pytest.raises(CorpusError, match="forgotten while"), staged(out) as draft:
        draft.write_text(SECRET)
        erasure = forget(study, "zeta9", source="study")
        assert erasure.copies == [f"{draft.parent} (unfinished, and may hold them)"]
        record_release(study, "model", out, [erasure.pseudonym])
    assert list(tmp_path.glob("age.model*")) == []


@pytest.mark.parametrize("generation", [0, 2])
def test_a_person_goes_from_exports_that_were_imported_again(study, tmp_path, generation):
    names, source = [study.key.pseudonym("study", "", "zeta9")], "study"
    for again in ("second", "third"):
        export(study, tmp_path / again, Selection(sources=(source,)), EVERY_POST)
        import_files(study, [tmp_path / again], source=(source := again))
        names.append(study.key.pseudonym(source, "", names[-1]))
    erasure = forget(study, names[generation])
    assert (erasure.posts, len(erasure.copies), is_on_disk(study)) == (3, 2, False)


def test_the_reader_of_an_export_forgets_by_the_publishers_pseudonym(db, tmp_path):
    load(db, tmp_path, [*OTHERS, THEIRS])
    export(db, tmp_path / "release", Selection(), EVERY_POST)
    with Database(tmp_path / "reader.db") as reader:
        import_files(reader, [tmp_path / "release"])
        assert forget(reader, db.key.pseudonym("study", "", "zeta9")).posts == 1
        assert not is_on_disk(reader)


@pytest.mark.parametrize(
    "person", ["a0123456789abcdef", "mario", "https://a.forumfree.it/?act=Profile&MID=1"]
)
def test_an_unknown_person_is_never_reported_as_erased(db, person):
    result = corpus("forget", person, "--db", db)
    assert (result.exit_code, result.stdout) == (1, "")


@pytest.mark.parametrize(
    ("source", "way_out"), [(None, "with --source"), ("Survey", "Choose from survey")]
)
def test_an_imported_id_needs_its_source(db, tmp_path, source, way_out):
    load(db, tmp_path, [{"author": "a1", "text": "ciao a tutti"}], source="survey")
    with pytest.raises(CorpusError, match=way_out):
        forget(db, "a1", source=source)
