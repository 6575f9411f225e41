import csv
import json
from datetime import datetime

import pytest
from sqlalchemy import insert, update

from corpus.database.schema import authors, forums, missing_posts, threads
from corpus.errors import CorpusError
from corpus.masking import Masker
from corpus.topics import (
    apply_review,
    forum_topics,
    load_taxonomy,
    tag_topics,
    write_review,
    write_taxonomy,
)
from corpus.topics.keywords import Keywords
from corpus.topics.sampling import sample_forums
from corpus.topics.taxonomy import Topic
from corpus.topics.words import plain_words
from tests.invented import column, corpus, load, prose

pytestmark = pytest.mark.usefixtures("default_encoder")

TALK = {
    "watches": "Ho cambiato il cinturino al cronografo, ma la lunetta graffia il quadrante.",
    "fishing": "Con il mulinello nuovo e i bigattini ho preso due cavedani e una trota.",
    "pets": "La mia gattina rifiuta le crocchette e ignora la lettiera, sento il veterinario.",
    "culinary": "Lascio lievitare l'impasto con farina e burro, poi inforno la crostata.",
    "politics": "Il governo perde la maggioranza in senato, si va alle elezioni col referendum.",
    "origami": "Con la piegatura a soffietto il mio origami di cartoncino resta simmetrico.",
}


def forum(name, subjects, **more):
    """An author for each subject."""
    return [
        {"forum": name, "author": f"{name}_{n}", "text": f"{TALK[subject]} Ci vediamo {n}.", **more}
        for n, subject in enumerate(subjects)
    ]


def decisions(tagged):
    return {found.forum: (found.topic, found.decided_by) for found in tagged}


def sheet(folder, text, encoding="utf-8"):
    path = folder / "review.csv"
    path.write_bytes(text.encode(encoding))
    return path


@pytest.fixture
def two_forums(db, tmp_path):
    load(db, tmp_path, forum("007", ["watches"] * 3) + forum("b", ["fishing"] * 3))
    tag_topics(db)
    return db


def test_tagging_keeps_what_people_and_imports_decided(any_db, tmp_path):
    rows = forum("a", ["watches"] * 3) + forum("b", ["fishing"] * 3)
    load(any_db, tmp_path, rows + forum("c", ["pets"], topic="CARS"))
    first, second, _ = tag_topics(any_db)
    assert (first.topic, second.topic) == ("watches", "fishing")
    assert 0.9 < first.confidence <= 1 and first.runner_up != "watches"
    assert "cinturino" in first.evidence
    apply_review(any_db, sheet(tmp_path, "forum,topic\nb,sport\nc / CARS,cars\n"))
    assert decisions(tag_topics(any_db)) == {
        "a": ("watches", "model"),
        "b": ("sport", "user"),
        "c / CARS": ("CARS", "import"),
    }
    apply_review(any_db, sheet(tmp_path, "forum,topic\nb,\n"))
    assert decisions(tag_topics(any_db))["b"] == ("fishing", "model")


def test_a_forum_about_many_things_is_different_topics(db, tmp_path):
    rows = forum("mixed", TALK)
    load(
        db, tmp_path, [{**row, "text": f"{row['text']} {'e poi non so che ' * 60}"} for row in rows]
    )
    assert tag_topics(db)[0].topic == "different-topics"


def test_distinctive_words_lead_to_a_new_topic_and_single_out_nobody(db, tmp_path):
    rows = forum("paper", ["origami"] * 4)
    rows[0]["text"] += " zibaldone" * 20
    for row in rows:
        row["text"] += " Chiedi a Ermenegildo: piegatore@example.org"
    load(db, tmp_path, rows)
    (found,) = tag_topics(db)
    assert found.topic == "different-topics"
    assert {"origami", "piegatura"} <= set(found.evidence)
    assert not {"zibaldone", "ermenegildo", "piegatore", "email"} & set(found.evidence)

    own = tmp_path / "topics.toml"
    write_taxonomy(own)
    with own.open("a", encoding="utf-8") as file:
        file.write('[Paper_Craft]\ndescription = "Origami"\nkeywords = ["origami", "piegatur*"]')
    assert tag_topics(db, taxonomy=own)[0].topic == "paper-craft"
    with pytest.raises(CorpusError, match="--taxonomy"):
        tag_topics(db)


def test_names_and_titles_are_evidence(db, tmp_path):
    load(db, tmp_path, [{"forum": name, "text": "Grazie a tutti e buona serata"} for name in "ab"])
    with db.write() as connection:
        described = {"name": "Orologi da polso", "description": "Cronografi, Rolex, Omega e Seiko"}
        connection.execute(update(forums).where(forums.c.id == 1).values(described))
        connection.execute(insert(threads).values(forum_id=2, platform_id=1, title=TALK["pets"]))
    assert [found.topic for found in tag_topics(db)] == ["watches", "pets"]


def test_withdrawn_authors_are_not_read(db, tmp_path):
    load(db, tmp_path, forum("a", ["pets"] + ["watches"] * 4) + forum("gone", ["pets"]))
    with db.write() as connection:
        connection.execute(update(authors).where(authors.c.user_id != "a_0").values(withdrawn=True))
    assert decisions(tag_topics(db)) == {"a": ("pets", "model")}


def test_the_sample_is_bounded_and_no_author_dominates(db, tmp_path):
    rows = [
        {"forum": "a", "author": f"u{author}", "text": prose((author, post), 300)}
        for author in range(40)
        for post in range(60 if author == 0 else 2)
    ]
    load(db, tmp_path, rows)
    with db.read() as connection:
        sample = sample_forums(connection, [1], Masker())[1]
    assert [len(excerpt.text.split()) for excerpt in sample.excerpts] == [500] * 32


def test_posts_that_the_site_no_longer_shows_are_not_sampled(any_db, tmp_path):
    rows = [{"forum": f, "author": "u", "text": prose(n)} for n, f in enumerate("aab")]
    load(any_db, tmp_path, rows)
    with any_db.write() as connection:
        gone = [{"post_id": post, "missed_at": datetime.now()} for post in (1, 3)]
        connection.execute(insert(missing_posts), gone)
        sample = sample_forums(connection, [1], Masker())[1]
    assert [excerpt.text for excerpt in sample.excerpts] == [Masker().mask(prose(1))]
    assert [found.forum for found in forum_topics(any_db)] == ["a"]


@pytest.mark.parametrize(
    "options", ["--write-taxonomy new.toml --json", "--apply old.csv --encoder x", "--overwrite"]
)
def test_an_option_without_effect_is_refused(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").touch()
    result = corpus("tag-topics", *options.split())
    assert result.stderr.startswith("Error: --")
    assert [path.name for path in tmp_path.iterdir()] == ["old.csv"]


def test_keywords_find_plurals_stems_and_phrases_but_not_lookalikes():
    listed = ("esca", "pokémon", "piegatur*", "metal detector", "metal", "quest", "faro", "url")
    text = "Esche, POKEMON e piegature: esce il Metal-Detector. Quest'anno farò [URL]"
    found = Keywords([Topic("any", ("Any",), listed)]).find(plain_words(text))
    assert list(found) == ["esche", "pokemon", "piegature", "metal detector"]


def test_the_built_in_taxonomy_treats_all_its_topics_alike():
    topics = load_taxonomy()
    assert len(topics) == 29  # and different-topics
    assert all(len(topic.descriptions) == 2 and len(topic.keywords) > 100 for topic in topics)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[cars\n", "line 1"),
        ("", "at least two"),
        ("cars = 3", "outside any"),
        ('[cars]\nkeywords = "a"', "no description"),
        ('[cars]\ndescription = "a"', "no keywords"),
        ('[cars]\ndescription = "a"\nkeyword = "a"', "'keyword'"),
        ('[cars]\ndescription = "a"\nkeywords = [500]', "quotation marks"),
    ],
)
def test_a_faulty_taxonomy_names_the_cause(tmp_path, text, cause):
    with pytest.raises(CorpusError, match=cause):
        load_taxonomy(sheet(tmp_path, text))


def test_a_review_survives_italian_excel(two_forums, tmp_path):
    write_review(two_forums, forum_topics(two_forums), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        saved = "\r\n".join(";".join(row) for row in csv.reader(file))
    saved = saved.replace("007;watches", "7; Rail Modelling").replace("topic;", " Topic ;")
    apply_review(two_forums, sheet(tmp_path, f"Novità;;\r\n\r\n{saved}\r\n;;\r\n", "cp1252"))
    expected = {"007": ("rail-modelling", "user"), "b": ("fishing", "user")}
    assert decisions(forum_topics(two_forums)) == expected


@pytest.mark.parametrize(
    ("last_row", "cause"),
    [
        ("b,knitting", "line 3: 'knitting' is not a topic.*aesthetic-medicine, anime-manga"),
        ("z,cars", "line 3: 'z' names no forum"),
        ("007,pets", "another topic above"),
    ],
)
def test_a_faulty_review_changes_nothing(two_forums, tmp_path, last_row, cause):
    with pytest.raises(CorpusError, match=cause):
        apply_review(two_forums, sheet(tmp_path, f"forum,topic\n007,cars\n{last_row}\n"))
    assert column(two_forums, forums.c.topic) == ["watches", "fishing"]


def test_the_command(two_forums, tmp_path):
    review = tmp_path / "review.xlsx"
    run = corpus("tag-topics", "--db", two_forums, "--json", "--review", review)
    first = json.loads(run.stdout)["forums"][0]
    assert (first["forum"], first["topic"], first["decided_by"]) == ("007", "watches", "model")
    assert "--overwrite" in corpus("tag-topics", "--db", two_forums, "--review", review).stderr
    assert "user" in corpus("tag-topics", "--db", two_forums, "--apply", review).stdout


def test_posts_without_forums_cannot_be_tagged(db, tmp_path):
    assert "no posts" in corpus("tag-topics", "--db", db).stderr
    load(db, tmp_path, [{"text": "ciao"}])
    assert "forum or topic column" in corpus("tag-topics", "--db", db).stderr


def test_a_taxonomy_reads_the_same_from_any_editor(tmp_path):
    text = '[a]\ndescription = "A"\nkeywords = "città, via"\n[b]\ndescription = "B"\nkeywords = "b"'
    expected = load_taxonomy(sheet(tmp_path, text))
    assert expected[0].keywords == ("città", "via")
    for saved, encoding in [
        (text.replace("\n", "\r\n"), "cp1252"),
        (text.replace("à", "a\u0300").replace(" ", "\xa0"), "utf-8-sig"),
    ]:
        assert load_taxonomy(sheet(tmp_path, saved, encoding)) == expected


def test_a_review_sheet_is_never_csv_under_another_ending(db, tmp_path):
    with pytest.raises(CorpusError, match=r"ends in \.csv, \.xlsx"):
        write_review(db, [], tmp_path / "topics.xls")
