from collections import Counter
from dataclasses import replace
from operator import itemgetter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.database.schema import authors
from corpus.database.sources import filled_sources
from corpus.errors import CorpusError
from corpus.selection import Document
from corpus.splits import cv_splits, in_domain_split, out_domain_splits
from corpus.splits.outline import outline_of, rebuild
from corpus.splits.same_authors import refuse_same_authors
from corpus.tasks import AGE, IRONY
from tests.invented import column, load, prose


def documents(**labels_by_topic):
    return [
        Document(posts=(), author=f"{topic}{number}", label=label, topic=topic.replace("_", "-"))
        for topic, labels in labels_by_topic.items()
        for number, label in enumerate(labels)
    ]


def test_in_domain_is_stratified_by_topic_and_label():
    given = documents(cars="yo" * 50, pets="y" * 90 + "o" * 10, rare="yo")
    split = in_domain_split(given)
    tested = Counter((given[i].topic, given[i].label) for i in split.test)
    assert tested == {("cars", "y"): 10, ("cars", "o"): 10, ("pets", "y"): 18, ("pets", "o"): 2}
    assert (len(split.train), len(split.validation)) == (142, 20)
    assert split == in_domain_split(given) != in_domain_split(given, seed=1)


def test_folds_test_every_topic_once_with_every_label():
    given = documents(a="yyy", b="ooo", c="yyy", d="ooo", e="yoy", different_topics="yo")
    splits = out_domain_splits(given)
    assert sorted(topic for split in splits for topic in split.test_topics) == list("abcde")
    assert len(splits) == 3
    for split in splits:
        assert {given[i].label for i in split.test} == {given[i].label for i in split.train}


def test_topics_can_be_named():
    given = documents(a="yoyo", b="yoyo", c="yoyo")
    (split,) = out_domain_splits(given, train_topics=["a"], test_topics=["c"])
    assert [{given[i].topic for i in side} for side in split.sides.values()] == [
        {"a"},
        {"a"},
        {"c"},
    ]


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (documents(a="yoy"), {}, "a 3.*--split in-domain"),
        (documents(different_topics="yoy"), {}, "different-topics 3"),
        (documents(a="yo", b="yo"), {"test_topics": ["z"]}, "'z'.*a 2, b 2"),
        (documents(a="yo", b="yo"), {"test_topics": ["a"], "train_topics": ["a"]}, "in one"),
        (documents(a="y", different_topics="y"), {"test_topics": ["different-topics"]}, "never"),
        ([Document(posts=(), author="a")], {}, "tag-topics"),
    ],
)
def test_an_impossible_split_is_refused(given, options, message):
    with pytest.raises(CorpusError, match=message):
        out_domain_splits(given, **options)


any_document = st.builds(
    Document,
    posts=st.just(()),
    author=st.integers(0, 30).map(str),
    label=st.sampled_from("ymo"),
    topic=st.sampled_from(["a", "b", "c", "different-topics", None]),
    extra=st.booleans(),
)


@given(st.lists(any_document, max_size=40), st.integers(0, 9))
def test_no_author_or_unseen_topic_is_ever_on_two_sides(extra, seed):
    given = documents(a="ymo", b="ymo") + extra
    splits = [in_domain_split(given, seed=seed), *cv_splits(given, seed=seed)]
    for split in splits + out_domain_splits(given, seed=seed):
        sides = [{given[i].author for i in side} for side in split.sides.values()]
        assert sum(map(len, sides)) == len(set.union(*sides))
        assert not {given[i].topic for i in split.train + split.validation} & {*split.test_topics}
        assert not any(given[i].extra for i in split.validation + split.test)
    tested = sorted(i for split in splits[1:] for i in split.test)
    assert tested == [i for i, document in enumerate(given) if not document.extra]


def test_of_label_sheets_only_the_random_part_is_tested_and_other_sources_only_train():
    sheet = [
        replace(document, source="forum", purpose=purpose)
        for document in documents(a="yo" * 10, b="yo" * 10)
        for purpose in ("measure", "train")
    ]
    given = sheet + [replace(d, source="tweets") for d in documents(c="yo" * 10)]
    for split in [in_domain_split(given), *cv_splits(given), *out_domain_splits(given)]:
        assert {given[i].purpose for i in split.validation + split.test} == {"measure"}
        assert set(range(len(sheet), len(given))) <= set(split.train)
        assert not {given[i].author for i in split.train} & {given[i].author for i in split.test}
    with pytest.raises(CorpusError, match="random part"):
        in_domain_split([document for document in sheet if document.purpose == "train"])


def test_an_outline_rebuilds_its_documents_and_no_others():
    given = [
        Document(posts=("uno", "due"), author="a", label="y", words=2, lang="it"),
        Document(posts=("tre",), author="a", label="o", topic="cars", extra=True),
        Document(posts=("four",), author="b", gender="male"),
    ]
    posts = [(document.author, post) for document in given for post in document.posts]
    assert list(rebuild(outline_of(given), posts)) == given
    for wrong in (posts[:-1], posts + posts[:1], posts[::-1]):
        with pytest.raises(ValueError):
            list(rebuild(outline_of(given), wrong))


def survey(seed, ids, years_later=0):
    """One post for each id. The same seed gives an id the same age and gender."""
    return [
        {
            "author": str(user),
            "text": prose((seed, user, years_later), 12),
            "age": Random(f"{seed} age {user}").randrange(20, 66) + years_later,
            "gender": Random(f"{seed} gender {user}").choice("FM"),
        }
        for user in ids
    ]


def check_sources(db, folder, first, second, task=AGE):
    load(db, folder, first, "first")
    load(db, folder, second, "second")
    with db.read() as connection:
        refuse_same_authors(connection, filled_sources(connection), task)


@pytest.mark.parametrize("shared", [10, 60])
def test_the_same_people_in_two_sources_are_refused(any_db, tmp_path, shared):
    later = survey(1, range(60 - shared, 120), years_later=2)
    with pytest.raises(CorpusError, match=f"share {shared} author ids.*--append"):
        check_sources(any_db, tmp_path, survey(1, range(60)), later)


def test_so_are_they_ten_years_on_and_in_other_letters(any_db, tmp_path):
    first = survey(1, [f"user{n}" for n in range(30)])
    later = [row | {"author": row["author"].upper(), "age": row["age"] + 10} for row in first]
    with pytest.raises(CorpusError, match="age agrees for 100%"):
        check_sources(any_db, tmp_path, first, later)


def test_so_is_a_source_beside_its_own_export(db, tmp_path):
    load(db, tmp_path, survey(1, range(3)), "first")
    exported = [{"author": name, "text": prose(name)} for name in column(db, authors.c.pseudonym)]
    with pytest.raises(CorpusError, match="an export of the other"):
        check_sources(db, tmp_path, survey(1, range(3)), exported)


def test_the_same_people_are_known_by_the_tasks_label_alone(db, tmp_path):
    first, second = (
        [{"author": f"u{n}", "text": prose((wave, n), 12), "irony": n % 2} for n in range(30)]
        for wave in range(2)
    )
    with pytest.raises(CorpusError, match="irony agrees for 100%"):
        check_sources(db, tmp_path, first, second, IRONY)


@pytest.mark.parametrize("sorted_by_age", [False, True])
def test_strangers_numbered_from_one_in_each_file_are_not(db, tmp_path, caplog, sorted_by_age):
    files = [survey(seed, range(100)) for seed in (1, 2)]
    if sorted_by_age:
        files = [
            [row | {"author": str(n)} for n, row in enumerate(sorted(rows, key=itemgetter("age")))]
            for rows in files
        ]
    check_sources(db, tmp_path, *files)
    assert "share" not in caplog.text


def test_shared_ids_that_no_label_explains_get_a_warning(db, tmp_path, caplog):
    first, second = ([{"author": "anna", "text": prose(seed)}] for seed in range(2))
    check_sources(db, tmp_path, first, second)
    assert "share 1 author ids" in caplog.text
