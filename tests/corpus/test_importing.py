import json

import pytest
from sqlalchemy import delete, select

from corpus.database.schema import authors, drops, labels, metadata, nicknames, posts
from corpus.database.sources import choose_sources
from corpus.errors import CorpusError
from corpus.ingest import Rules
from corpus.masking import Masker
from corpus.masking.mentions import Form
from tests.invented import column, corpus, load, people, write_jsonl


def everything(db):
    with db.read() as connection:
        return {name: connection.execute(select(t)).all() for name, t in metadata.tables.items()}


def test_a_published_set_stays_whole_and_importing_twice_changes_nothing(any_db, tmp_path):
    rows = [{"author": "a", "text": t, "age": 14} for t in ("ok", "ok", " ")] + [{"text": "sì"}] * 2
    tally = load(any_db, tmp_path, rows)
    assert (tally.stored, tally.dropped) == (4, {"empty": 1})
    assert len(column(any_db, authors.c.id)) == 3
    before = everything(any_db)
    assert load(any_db, tmp_path, rows).stored == 0
    assert everything(any_db) == before


def test_a_longer_file_adds_only_its_new_rows(any_db, tmp_path):
    load(any_db, tmp_path, people(3, posts=2))
    assert load(any_db, tmp_path, people(4, posts=3)).stored == 6


def test_a_resorted_file_adds_nothing_and_a_filled_in_gender_is_kept(any_db, tmp_path):
    rows = people(2)
    load(any_db, tmp_path, [row | {"gender": None} for row in rows])
    assert load(any_db, tmp_path, rows[::-1]).stored == 0
    assert column(any_db, authors.c.gender) == ["female", "male"]


def test_a_failed_import_leaves_nothing(any_db, tmp_path):
    before = everything(any_db)
    rows = [{"author": "a", "text": "ok"}] * 4500 + [{"text": "ok", "age": "old"}]
    with pytest.raises(CorpusError, match=r"rows\.jsonl, line 4501: 'old'"):
        load(any_db, tmp_path, rows)
    assert everything(any_db) == before


@pytest.mark.parametrize("change", [{"age": 60}, {"gender": "M"}, {"topic": "x"}, {"irony": 1}])
def test_an_author_id_with_other_labels_is_refused(any_db, tmp_path, change):
    row = people(1, posts=1)[0] | {"irony": 0}
    load(any_db, tmp_path, [row])
    with pytest.raises(CorpusError, match=r"line 1.*other labels.*--source"):
        load(any_db, tmp_path, [row | change])


def test_other_posts_under_a_held_id_are_never_lost_silently(any_db, tmp_path):
    load(any_db, tmp_path, [{"author": "a", "text": "uno"}])
    second = [{"author": "a", "text": "due"}]
    with pytest.raises(CorpusError, match="--append"):
        load(any_db, tmp_path, second)
    for _ in range(2):
        load(any_db, tmp_path, second, rules=Rules(append=True))
    assert column(any_db, posts.c.text) == ["uno", "due"]


def test_a_birth_date_gives_the_age_and_is_not_stored(db, tmp_path):
    rows = [
        {"text": "a", "birth_date": "1990-06-15", "date": "2020-06-14"},
        {"text": "b", "birth_date": "1900-01-01", "date": "2020-06-14"},
    ]
    load(db, tmp_path, rows)
    assert column(db, posts.c.age_min) == [29, None]
    assert column(db, authors.c.birth_date) == [None, None]


def test_irony_labels_go_to_their_own_posts(any_db, tmp_path):
    load(any_db, tmp_path, [{"text": "a", "irony": 1}, {"text": "b"}, {"text": "c", "irony": "no"}])
    text_of = dict(column(any_db, posts.c.id, posts.c.text))
    given = column(any_db, *labels.c["post_id", "value", "given_by"])
    assert [(text_of[post], *rest) for post, *rest in given] == [
        ("a", "ironic", "import"),
        ("c", "not-ironic", "import"),
    ]


def test_importing_again_adds_a_new_label_and_refuses_a_changed_one(any_db, tmp_path):
    rows = [{"author": "a", "text": "uno", "Regione": region} for region in ("Lazio", None)]
    load(any_db, tmp_path, rows)
    for added in (1, 0):
        tally = load(any_db, tmp_path, rows, labels={"Region": "regione"})
        assert (tally.stored, tally.labels_added) == (0, added)
        rows.reverse()
    assert column(any_db, *labels.c["post_id", "task", "value"]) == [(1, "region", "Lazio")]
    with pytest.raises(CorpusError, match="other labels"):
        load(any_db, tmp_path, [rows[0] | {"Regione": "Umbria"}] * 2, labels={"region": "regione"})


def test_sources_never_pool_by_accident(db, tmp_path):
    def chosen(*names):
        with db.read() as connection:
            return list(choose_sources(connection, names))

    with pytest.raises(CorpusError, match="no posts"):
        chosen()
    load(db, tmp_path, [{"text": "a"}], "one")
    assert chosen() == ["one"]
    load(db, tmp_path, [{"text": "a"}], "two")
    assert chosen("two", "one") == ["two", "one"]
    for names in ((), ("three",)):
        with pytest.raises(CorpusError, match="one, two"):
            chosen(*names)


def test_the_command_filters_only_when_asked(tmp_path):
    rows = [{"Body": "uno due", "age": 30}, {"Body": "uno", "age": 30}, {"Body": "a b", "age": 15}]
    path = write_jsonl(tmp_path / "survey.jsonl", rows)
    command = ("import", path, "--db", tmp_path / "c.db", "--json", "--column", "text=Body")
    assert "--column age=HEADER" in corpus(*command, "--column", "age=Years").stderr
    result = json.loads(corpus(*command, "--min-words", 2, "--min-age", 18).stdout)
    dropped = {"too_short": 1, "under_age": 1}
    assert [result[key] for key in ("source", "seen", "stored", "dropped")] == [
        "survey",
        3,
        1,
        dropped,
    ]


@pytest.mark.parametrize("who", [{"author": "Brontolix91"}, {"user_id": 7, "nick": "Brontolix91"}])
def test_importing_again_adds_the_forms_of_a_nickname_that_are_missing(any_db, tmp_path, who):
    rows = [who | {"text": "Ciao"}, who | {"text": ""}]
    load(any_db, tmp_path, rows)
    with any_db.write() as connection:  # Version 0.1.0 kept whole nicknames only.
        whole = any_db.key.digest(Form.WHOLE.value + "brontolix91")
        connection.execute(delete(nicknames).where(nicknames.c.digest != whole))
    text, funnel = "il motore di brontolix non parte", column(any_db, *drops.c)
    assert "[USER]" not in Masker(any_db).mask(text)
    assert load(any_db, tmp_path, rows).stored == 0
    assert Masker(any_db).mask(text) == "il motore di [USER] non parte"
    assert column(any_db, *drops.c) == funnel
