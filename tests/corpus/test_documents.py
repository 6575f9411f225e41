from random import Random

import pytest
from sqlalchemy import update

from corpus.database import Database
from corpus.database.schema import authors
from corpus.documents import DocumentSet, Mode, load_documents, whole_corpus
from corpus.documents.duplicates import Signatures
from corpus.errors import CorpusError
from corpus.selection import Selection
from tests.invented import load, people, prose


def writes(author, count, words=40, *, lang="it", **labels):
    return [
        {"author": author, "text": prose((author, labels, n), words, lang), "age": 25} | labels
        for n in range(count)
    ]


def reworded(text, changes, seed=0):
    words = text.split()
    for place in Random(seed).sample(range(len(words)), changes):
        words[place] = "cambiata"
    return " ".join(words).upper() + "!"


def groups(texts):
    signatures = Signatures()
    for text in texts:
        signatures.add(text)
    return signatures.groups().tolist()


def test_a_document_needs_200_words_and_stops_after_passing_1000(any_db, tmp_path):
    load(any_db, tmp_path, writes("a", 1, 199) + writes("b", 1, 200) + writes("c", 100, 30))
    assert sorted(d.words for d in load_documents(any_db, Selection())) == [200, 1020]
    unlimited = load_documents(any_db, Selection(min_words=0, max_words=0))
    assert sorted(d.words for d in unlimited) == [199, 200, 3000]


def test_a_document_has_one_true_label(any_db, tmp_path):
    largest = writes("a", 4, age=31, topic="cars") + writes("a", 3, age=38, topic="cars")
    others = writes("a", 6, age=29, topic="cars") + writes("a", 6, age=31, topic="pets")
    load(any_db, tmp_path, others + largest + writes("a", 20, age=19, topic="cars"))
    (document,) = load_documents(any_db, Selection())
    assert (document.label, document.topic, str(document.age)) == ("30-39", "cars", "31")
    assert sorted(document.posts) == sorted(row["text"] for row in largest)


def test_the_sample_follows_the_seed_and_not_the_order_stored(any_db, tmp_path):
    rows = people(4, posts=40)
    load(any_db, tmp_path, rows)
    with Database(tmp_path / "other.db") as other:
        load(other, tmp_path, rows[::-1])
        ours, theirs, reseeded = (
            [document.posts for document in load_documents(db, Selection(seed=seed))]
            for db, seed in ((any_db, 0), (other, 0), (other, 1))
        )
    assert ours == theirs
    assert set(ours).isdisjoint(reseeded)


def test_the_main_language_is_kept_with_its_authors_short_posts(db, tmp_path):
    short = {"author": "a", "text": "ok thanks man", "age": 25}
    load(db, tmp_path, [*writes("a", 9), short, *writes("a", 1, lang="en", gender="F")])
    load(db, tmp_path, writes("b", 6, lang="en"))
    (document,) = load_documents(db, Selection())
    assert (document.lang, len(document.posts), short["text"] in document.posts) == ("it", 10, True)
    assert len(load_documents(db, Selection(lang="all"))) == 2


def test_shared_text_goes_and_documents_are_refilled(db, tmp_path):
    news, advert = prose("news", 300), prose("advert")
    rows = (
        writes("a", 30)
        + writes("b", 6)
        + [{"author": "a", "text": f"{advert} x{n}", "age": 25} for n in range(200)]
    )
    rows += [{"author": "b", "text": news, "age": 25}, *writes("c", 6)]
    rows += [{"author": "c", "text": reworded(news, 9), "age": 25}]
    load(db, tmp_path, rows)
    documents = load_documents(db, Selection())
    assert sorted(d.words for d in documents) == [240, 240, 1001]
    assert sum(d.text.count(advert) for d in documents) == 1


def test_near_duplicates_are_found_and_other_texts_are_not():
    originals = [prose(n, 25 + n % 100) for n in range(500)]
    copies = [reworded(text, len(text.split()) // 20, n) for n, text in enumerate(originals)]
    assert groups(originals + copies) == [*range(500), *range(500)]


def test_a_test_set_stays_whole_and_training_loses_its_text(db, tmp_path):
    test = writes("1", 50) + writes("2", 1, 3) + writes("3", 1, lang="en")
    load(db, tmp_path, test + test[:1], "test")
    load(db, tmp_path, writes("1", 40, gender="F") + test[:1], "train")
    with DocumentSet(db, Selection(sources=("train", "test")), Mode.GIVEN_SIDES, ["test"]) as drawn:
        train_side, test_side = (
            [d for d in drawn.documents() if d.source == name] for name in ("train", "test")
        )
    assert [len(d.posts) for d in train_side] == [40]
    assert sorted(len(d.posts) for d in test_side) == [1, 1, 51]


def test_labelled_posts_are_documents_of_their_own(db, tmp_path):
    load(
        db,
        tmp_path,
        [{"author": "a", "text": prose(n, 5), "irony": v} for n, v in enumerate([1, 0, None])],
    )
    assert sorted(d.label for d in load_documents(db, Selection())) == ["ironic", "not-ironic"]


def test_the_whole_corpus_has_no_limits_but_leaves_out_the_withdrawn(any_db, tmp_path):
    rows = writes("a", 1, 3, age=15) + writes("b", 40, age=None) + writes("c", 1, lang="en")
    load(any_db, tmp_path, rows + writes("gone", 9))
    with any_db.write() as connection:
        connection.execute(update(authors).filter_by(user_id="gone").values(withdrawn=True))
    assert sorted(d.text for d in whole_corpus(any_db, Selection())) == sorted(
        r["text"] for r in rows
    )


def test_no_documents_is_explained_with_counts(db, tmp_path):
    load(db, tmp_path, writes("a", 1) + writes("b", 9, age=15))
    with pytest.raises(CorpusError, match=r"1 have no age label.*1 have under 200 words"):
        load_documents(db, Selection())
    with pytest.raises(CorpusError, match="tag-topics"):
        load_documents(db, Selection(task="topic"))
