import csv
import json
from datetime import datetime

import pytest
from sqlalchemy import insert, select

from corpus.checking import check_export
from corpus.database.schema import missing_posts, posts
from corpus.documents import (
    DocumentSet,
    Mode,
    count_authors,
    load_documents,
    settle_task,
    whole_corpus,
)
from corpus.errors import CorpusError
from corpus.exporting import Shape, export
from corpus.labelling import apply_sheets, sample_sheet
from corpus.labelling.agreement import agreement
from corpus.output.spreadsheets import write_sheet
from corpus.selection import Selection, main_group
from corpus.splits import cv_splits, in_domain_split, out_domain_splits
from corpus.tasks import label_name
from tests.invented import corpus, load, people, prose, read_jsonl

REGIONS = ("Nord", "Centro", "Sud")


def with_regions(rows):
    return [row | {"Regione": REGIONS[int(row["author"][1:]) // 3 % 3]} for row in rows]


def test_a_label_on_which_all_posts_agree_is_the_authors(any_db, tmp_path):
    rows = with_regions(people())
    rows[1]["Regione"] = ""
    load(any_db, tmp_path, rows, labels={"region": "Regione"})
    selection = Selection(task="region")
    with any_db.read() as connection:
        assert settle_task(connection, selection).task.unit == "author"
    export(any_db, tmp_path / "out", selection, Shape(split="none"))
    written = read_jsonl(tmp_path / "out" / "all.jsonl")
    assert sorted(row["region"] for row in written) == sorted(r["Regione"] for r in rows[::6])
    assert {len(row["post_lengths"].split()) for row in written} == {6}


def test_a_label_that_differs_within_an_author_is_the_posts(any_db, tmp_path):
    rows = [row | {"stance": ("for", "against", "")[n % 3]} for n, row in enumerate(people(6))]
    load(any_db, tmp_path, rows, labels={"stance": "stance"})
    found = {d.text: d.label for d in load_documents(any_db, Selection(task="stance"))}
    assert found == {row["text"]: row["stance"] for row in rows if row["stance"]}
    assert not any(d.labels for d in load_documents(any_db, Selection(task="age")))


def test_an_unknown_task_is_refused_with_the_known_ones(db, tmp_path):
    load(db, tmp_path, with_regions(people()), labels={"region": "Regione"})
    for arguments in (("--split", "in-domain"), ("--split", "none", "--unit", "post")):
        result = corpus(
            "export", "--db", db, "--task", "regoin", "--out", tmp_path / "x", *arguments
        )
        assert "age, irony, gender, topic, exact-age, region" in result.stderr


@pytest.mark.parametrize("name", ["age", "Topic", "text", "year", "two words", "2nd", "", "a=b"])
def test_a_label_cannot_take_a_name_that_means_something_else(name):
    with pytest.raises(CorpusError):
        label_name(name)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Shape(split="indomain"),
        lambda: Shape(unit="posts"),
        lambda: Shape(test_topics="cars"),
        lambda: Selection(sources="crawl"),
        lambda: Selection(max_words=-1),
        lambda: Selection(seed="1"),
    ],
)
def test_python_checks_options_as_the_commands_do(make):
    with pytest.raises(CorpusError):
        make()


def ageing(author, topic="cars"):
    """Most words at 25, and fewer at 35 and on another topic."""
    groups = [(25, topic, 12), (35, topic, 6), (25, "films", 6)]
    return [
        {"author": author, "text": prose((author, age, on, n), 100), "age": age, "topic": on}
        for age, on, count in groups
        for n in range(count)
    ]


def test_an_exact_age_is_true_of_every_post(db, tmp_path):
    load(db, tmp_path, [row | {"age": row["age"] + (n < 4)} for n, row in enumerate(ageing("u"))])
    (document,) = load_documents(db, Selection(task="exact-age"))
    assert (document.label, str(document.age_span), len(document.posts)) == ("25", "25", 8)


def test_train_words_adds_documents_with_their_own_true_labels(any_db, tmp_path):
    rows = ageing("u")
    load(any_db, tmp_path, rows)
    (only,) = load_documents(any_db, Selection(max_words=250))
    first, *others = load_documents(any_db, Selection(max_words=250, train_words=1750))
    assert first == only and all(document.extra for document in others)
    truth = {row["text"]: (f"{row['age'] - 5}-{row['age'] + 4}", row["topic"]) for row in rows}
    for document in others:
        assert {truth.pop(post) for post in document.posts} == {(document.label, document.topic)}
    assert {document.label for document in others} == {"20-29", "30-39"}
    assert 1250 <= sum(document.words for document in others) <= 1750


def test_further_documents_only_train_and_move_no_author(db, tmp_path):
    topics = ("cars", "pets", "films")
    load(db, tmp_path, [row for n in range(18) for row in ageing(f"u{n}", topics[n % 3])])
    plain = load_documents(db, Selection(max_words=250))
    longer = load_documents(db, Selection(max_words=250, train_words=2000))
    for split in (
        lambda documents: in_domain_split(documents),
        lambda documents: cv_splits(documents)[0],
        lambda documents: out_domain_splits(documents, test_topics=["films"])[0],
        lambda documents: out_domain_splits(documents, train_topics=["cars"], test_topics=["pets"])[
            0
        ],
    ):
        before, after = split(plain), split(longer)
        assert [plain[row] for row in before.test] == [longer[row] for row in after.test]
        trained = [longer[row] for row in after.train]
        assert len(trained) > len(before.train)
        assert {d.author for d in trained} == {plain[row].author for row in before.train}
        if after.test_topics:
            assert {d.topic for d in trained} == {plain[row].topic for row in before.train}


@pytest.mark.parametrize("options", [{"train_words": 500}, {"train_words": 5000, "max_words": 0}])
def test_train_words_is_refused_where_it_cannot_apply(db, tmp_path, options):
    load(db, tmp_path, people(3))
    with pytest.raises(CorpusError, match="--train-words"):
        load_documents(db, Selection(**options))


def test_words_without_a_label_stand_for_an_author_only_if_none_have_one():
    unlabelled = {(None, "cars"): 900, (None, "pets"): 50}
    assert main_group(unlabelled) == (None, "cars")
    assert main_group(unlabelled | {("20-29", "pets"): 2, ("30-39", "cars"): 1}) == (
        "20-29",
        "pets",
    )


def test_a_word_limit_that_is_given_applies_to_published_sets_too(db, tmp_path):
    load(db, tmp_path, people(6), "a")
    load(db, tmp_path, people(6, prefix="v"), "b")
    for limit, posts_each in ((None, 6), (50, 2)):
        selection = Selection(sources=("a", "b"), max_words=limit)
        with DocumentSet(db, selection, Mode.GIVEN_SIDES, ["b"]) as drawn:
            assert [len(document.posts) for document in drawn.documents()] == [posts_each] * 12


def test_a_post_no_longer_shown_or_emptied_by_masking_is_in_no_document(any_db, tmp_path):
    rows = people(1, posts=3)
    load(any_db, tmp_path, [*rows, rows[0] | {"text": "Ho 25 anni."}])
    with any_db.write() as connection:
        gone = select(posts.c.id).where(posts.c.text == rows[0]["text"])
        post_id = connection.scalar(gone)
        connection.execute(insert(missing_posts).values(post_id=post_id, missed_at=datetime.now()))
    texts = {document.text for document in whole_corpus(any_db, Selection())}
    assert texts == {row["text"] for row in rows[1:]}
    assert sample_sheet(any_db, tmp_path / "sheet.csv").measure == 2


def test_authors_are_counted_as_export_counts_them(db, tmp_path):
    load(db, tmp_path, [*people(9), *people(4, posts=2, prefix="v"), *ageing("w")])
    with db.read() as connection:
        assert count_authors(connection, Selection()) == len(load_documents(db, Selection())) == 10


def test_a_sheet_gives_posts_a_label_of_the_users_own(db, tmp_path):
    load(db, tmp_path, people(4))
    sheet = tmp_path / "anna.csv"
    corpus("label", "sample", "--db", db, "--task", "speech-act", "--measure", 9, "--out", sheet)
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    assert header == ["id", "text", "speech-act"]
    typed = ["question", "Question ", "thanks"] * 3
    write_sheet(sheet, header, [(*row[:2], a) for row, a in zip(rows, typed, strict=True)])
    applied = json.loads(corpus("label", "apply", sheet, "--db", db, "--json").stdout)
    assert applied["values"] == {"question": 6, "thanks": 3}
    found = {d.text: d.label for d in load_documents(db, Selection(task="speech-act"))}
    assert found == {row[1]: a.strip().lower() for row, a in zip(rows, typed, strict=True)}
    write_sheet(sheet, ["id", "text", "irony"], [(*row[:2], 1) for row in rows])
    with pytest.raises(CorpusError, match="label column's name"):
        apply_sheets(db, [sheet])


def test_agreement_on_several_classes():
    from sklearn.metrics import cohen_kappa_score

    first, second = "aabbccabca", "abbbcaabcc"
    found = agreement([{"x": a, "y": b} for a, b in zip(first, second, strict=True)])
    assert found.pairs[0].cohen_kappa == pytest.approx(cohen_kappa_score([*first], [*second]))
    # 7 of 10 agree; the 20 labels are 7, 7 and 6 of a kind.
    assert found.krippendorff_alpha == pytest.approx(1 - 0.3 / (1 - (42 + 42 + 30) / 380))


@pytest.mark.parametrize("name", ["age-class", "post-lengths", "predicted-score", "xmlns"])
def test_a_label_cannot_take_a_name_that_a_format_would_confuse(name):
    with pytest.raises(CorpusError, match="another name"):
        label_name(name)


def test_a_seed_of_none_is_refused_since_it_would_not_repeat():
    with pytest.raises(CorpusError, match="seed is None"):
        Selection(seed=None)


def test_pan_abbreviates_irony_alone_and_paths_may_be_strings(db, tmp_path):
    load(db, tmp_path, [row | {"tone": "ironic"} for row in people(4)], labels={"tone": "tone"})
    out = str(tmp_path / "out")
    export(db, out, Selection(task="tone"), Shape(split="none", format="pan"))
    assert (tmp_path / "out" / "all" / "truth.txt").read_text().count(":::ironic\n") == 4
    assert check_export(out) == []
