from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import CorpusError
from corpus.selection import Document
from corpus.splits import cv_splits, in_domain_split, out_domain_splits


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
)


@given(st.lists(any_document, max_size=40), st.integers(0, 9))
def test_no_author_or_unseen_topic_is_ever_on_two_sides(extra, seed):
    given = documents(a="ymo", b="ymo") + extra
    splits = [in_domain_split(given, seed=seed), *cv_splits(given, seed=seed)]
    for split in splits + out_domain_splits(given, seed=seed):
        sides = [{given[i].author for i in side} for side in split.sides.values()]
        assert sum(map(len, sides)) == len(set.union(*sides))
        assert not {given[i].topic for i in split.train + split.validation} & {*split.test_topics}
    assert sorted(i for split in splits[1:] for i in split.test) == list(range(len(given)))
