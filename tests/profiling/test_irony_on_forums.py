"""From a model of tweets to measured scores for forum posts."""

import csv
from random import Random
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from sqlalchemy import delete, insert, select, update

from author_profiling import prediction, stored_scores, student
from author_profiling.evaluation import Design, evaluate
from author_profiling.model_file import load_model
from corpus.commands import main as corpus_program
from corpus.database import Database
from corpus.database.schema import authors, labels, posts, predictions, sources
from corpus.importing import import_files
from corpus.output.spreadsheets import write_sheet
from corpus.selection import Selection

from .invented import (
    WORDS_OF_IRONY,
    add,
    ironic_rows,
    post,
    profile,
    profile_json,
    refusal,
    write_pan,
    write_rows,
)

TRAIN = ("train", "--task", "irony", "--model", "ngram-svm")


def forum_rows():
    """Forty authors of four posts. The first of each author's posts is ironic."""
    random = Random(7)
    return [
        {"author": f"member{n // 4}", "text": post(random, WORDS_OF_IRONY[n % 4 == 0], 20)}
        for n in range(160)
    ]


def fill(db, folder):
    add(db, folder, ironic_rows(), "tweets")
    add(db, folder, forum_rows())
    return db


def label_forum(db, purpose_of):
    """As label sheets would. Returns the ids of the posts by purpose."""
    in_forum = (
        select(posts)
        .select_from(posts.join(authors).join(sources))
        .where(sources.c.name == "forum")
    )
    by_purpose = {"measure": set(), "train": set()}
    with db.write() as connection:
        for n, row in enumerate(connection.execute(in_forum.order_by(posts.c.id)).all()):
            by_purpose[purpose_of(n)].add(row.id)
            label = {
                "author_id": row.author_id,
                "post_id": row.id,
                "value": "not-ironic" if n % 4 else "ironic",
            }
            sheet = {"task": "irony", "given_by": "ada", "purpose": purpose_of(n)}
            connection.execute(insert(labels), label | sheet)
    return by_purpose


@pytest.fixture(scope="module")
def tweet_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tweets")
    with Database(folder / "corpus.db") as db:
        add(db, folder, ironic_rows(), "tweets")
        profile_json(*TRAIN, "--db", db, "--out", folder / "irony.model")
    return folder / "irony.model"


def stored(db):
    with db.read() as connection:
        return connection.execute(select(predictions)).all()


def test_scores_are_stored_for_posts_and_authors_and_never_as_labels(
    any_db, any_location, tmp_path, tweet_model
):
    fill(any_db, tmp_path)
    for _ in range(2):
        found = profile_json("predict", tweet_model, "--db", any_location, "--source", "forum")
    rows = stored(any_db)
    assert len(rows) == 160 + 40 and {row.model for row in rows} == {found["model"]}
    for author in (row for row in rows if row.post_id is None):
        own = sorted(r for r in rows if r.author_id == author.author_id and r.post_id)
        assert author.score == pytest.approx(sum(r.score for r in own) / 4)
        assert max(own, key=lambda r: r.score).post_id == min(r.post_id for r in own)
    with any_db.read() as connection:
        assert len(connection.execute(select(labels)).all()) == 80


def test_an_author_forgotten_meanwhile_gets_no_score(db, tmp_path, tweet_model, monkeypatch):
    score = stored_scores.predict_batch

    def forget_then_score(*arguments):
        with db.write() as connection:
            connection.execute(delete(authors).where(authors.c.user_id == "member0"))
        return score(*arguments)

    monkeypatch.setattr(stored_scores, "predict_batch", forget_then_score)
    stored_scores.predict_database(fill(db, tmp_path), load_model(tweet_model), ["forum"])
    assert len(stored(db)) == 156 + 39


def test_scores_are_kept_when_scoring_is_stopped(db, tmp_path, tweet_model, monkeypatch):
    score, calls = stored_scores.predict_batch, []

    def stop_at_the_third(*arguments):
        if len(calls) == 2:
            raise KeyboardInterrupt
        calls.append(arguments)
        return score(*arguments)

    command = ("predict", tweet_model, "--db", fill(db, tmp_path), "--source", "forum")
    profile_json(*command)
    with db.write() as connection:
        connection.execute(update(predictions).values(model="an earlier model"))
    monkeypatch.setattr(prediction, "_POSTS_AT_ONCE", 20)
    monkeypatch.setattr(stored_scores, "predict_batch", stop_at_the_third)
    assert "Interrupted" in refusal(*command)
    assert [row.model for row in stored(db)] == [load_model(tweet_model).card.name] * (40 + 10)


@pytest.fixture
def slow_model(db, tmp_path, monkeypatch):
    """A model that is measured on the forum, and says that it has an encoder."""
    label_forum(fill(db, tmp_path), lambda n: "measure")
    profile_json(*TRAIN, "--db", db, "--source", "forum", "--out", tmp_path / "m")
    monkeypatch.setattr(type(load_model(tmp_path / "m").estimator), "uses_encoder", True)
    monkeypatch.setattr(student, "FEWEST_SCORED", 50)
    return "predict", tmp_path / "m", "--db", db, "--source", "forum"


def test_an_imitation_ranks_a_large_corpus_under_its_own_name(db, slow_model, monkeypatch):
    monkeypatch.setattr(student, "_LEAST_AGREEMENT", -1)
    found = profile_json(*slow_model)
    name = load_model(slow_model[1]).card.name
    assert found["model"].startswith(f"imitation of {name}")
    assert found["agreement"]["model"] == name and "rank correlation" in found["notes"][0]
    assert {row.model for row in stored(db)} == {found["model"]}
    ranked = sorted((row for row in stored(db) if row.post_id), key=lambda row: -row.score)
    first = min(row.post_id for row in ranked)
    assert {(row.post_id - first) % 4 for row in ranked[:40]} == {0}


@pytest.mark.parametrize(
    ("options", "least"), [(["--full"], -1), (["--unit", "post"], -1), ([], 1.1)]
)
def test_the_model_itself_answers_if_asked_for_labels_or_badly_imitated(
    db, slow_model, monkeypatch, options, least
):
    monkeypatch.setattr(student, "_LEAST_AGREEMENT", least)
    found = profile_json(*slow_model, *options)
    assert {row.model for row in stored(db)} == {load_model(slow_model[1]).card.name}
    assert all(("label" in row) == ("post" in options) for row in found["predictions"])


@pytest.mark.parametrize("where", ["forum", "a namesake in another database", "file", "stdin"])
def test_where_unmeasured_there_is_a_ranking_and_no_verdict(db, tmp_path, tweet_model, where):
    fill(db, tmp_path)
    target = {
        "forum": ("--db", db, "--source", "forum", "--unit", "post"),
        "file": (write_rows(tmp_path / "new.jsonl", forum_rows()),),
        "stdin": ("-",),
    }.get(where, ("--db", db, "--source", "tweets", "--unit", "post"))
    found = profile_json("predict", tweet_model, *target, stdin="orario grazie\ngeniale !!\n")
    rows = found["predictions"]
    assert len(rows) > 1 and [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert not any("label" in row or "probabilities" in row for row in rows)
    assert "not been measured" in found["notes"][0]


@pytest.mark.parametrize(
    ("names", "design"),
    [
        (("forum",), Design()),
        (("forum",), Design(split="in-domain")),
        (("tweets", "forum"), Design()),
        ((), Design(train_sources=("tweets",), test_sources=("forum",), recalibrate=True)),
    ],
)
def test_only_the_random_part_is_tested_and_no_author_is_on_both_sides(db, tmp_path, names, design):
    by_purpose = label_forum(fill(db, tmp_path), lambda n: "measure" if n % 3 else "train")
    selection = Selection(task="irony", sources=names)
    (result,) = evaluate(db, selection, design, models=["ngram-svm"]).results
    documents, trained = result.experiment.documents, set()
    tested = {documents[row].post_ids[0] for row in result.answers.document}
    assert tested < by_purpose["measure"] if design.split else tested == by_purpose["measure"]
    for fold in result.experiment.folds:
        learners = {documents[row].author for row in fold.train}
        assert learners.isdisjoint(documents[row].author for row in fold.test)
        assert sum(documents[row].source == "tweets" for row in fold.train) in (0, 80)
        trained |= {documents[row].post_ids[0] for row in fold.train}
    assert bool(trained & by_purpose["train"]) == bool(names)


def test_a_sheet_without_a_random_part_measures_nothing(db, tmp_path):
    label_forum(fill(db, tmp_path), lambda n: "train")
    assert "random part" in refusal(
        *TRAIN, "--db", db, "--source", "forum", "--out", tmp_path / "m"
    )


@pytest.mark.parametrize("sides", ["--source tweets --source forum", "--train tweets --test forum"])
def test_once_measured_posts_get_a_verdict_and_authors_still_a_score(db, tmp_path, sides):
    label_forum(fill(db, tmp_path), lambda n: "measure" if n % 3 else "train")
    card = profile_json(*TRAIN, "--db", db, *sides.split(), "--out", tmp_path / "m")
    assert card["scores"]["n_test"] == 106
    command = ("predict", tmp_path / "m", "--db", db, "--source")
    verdicts = [
        p["label"] for p in profile_json(*command, "forum", "--unit", "post")["predictions"]
    ]
    assert verdicts == ["ironic"] * 40 + ["not-ironic"] * 120
    for other in (["forum"], ["tweets", "--unit", "post"]):
        assert not any("label" in p for p in profile_json(*command, *other)["predictions"])


def test_pan_answers(db, tmp_path, tweet_model):
    import_files(db, [write_pan(tmp_path / "pan")])
    profile_json(*TRAIN, "--db", db, "--out", tmp_path / "m")
    test = write_pan(tmp_path / "test", 4, seed=1, truth=False)
    assert profile("predict", tmp_path / "m", test, "--pan", tmp_path / "out").exit_code == 0
    answers = [
        ElementTree.parse(path).getroot() for path in sorted((tmp_path / "out" / "it").iterdir())
    ]
    assert [answer.attrib for answer in answers] == [
        {"id": f"p{n}", "lang": "it", "type": "NI" if n % 2 else "I"} for n in range(4)
    ]
    assert "Train a model on authors" in refusal(
        "predict", tweet_model, test, "--pan", tmp_path / "b"
    )


def test_labels_on_authors_and_on_posts_do_not_pool(db, tmp_path):
    import_files(fill(db, tmp_path), [write_pan(tmp_path / "pan")])
    assert "one kind" in refusal("eval", "--db", db, "--source", "pan", "--source", "tweets")


def test_the_guide_from_scores_through_a_label_sheet_to_a_measurement(db, tmp_path, tweet_model):
    def corpus(*arguments):
        result = CliRunner().invoke(corpus_program, [*map(str, arguments), "--db", str(db)])
        assert result.exit_code == 0, result.output

    sheet = tmp_path / "ada.csv"
    profile_json("predict", tweet_model, "--db", fill(db, tmp_path), "--source", "forum")
    corpus("label", "sample", "--source", "forum", "--measure", 80, "--train", 30, "--out", sheet)
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    ironic = {row["text"] for row in forum_rows()[::4]}
    write_sheet(
        sheet, list(rows[0]), [(r["id"], r["text"], int(r["text"] in ironic)) for r in rows]
    )
    corpus("label", "apply", sheet)
    sides = ("--source", "tweets", "--source", "forum", "--recalibrate")
    found = profile_json("eval", "--task", "irony", "--db", db, "--model", "ngram-svm", *sides)
    assert len(rows) == 110 and found["results"][0]["n_test"] == 80
    assert found["results"][0]["auc"] > 0.9
